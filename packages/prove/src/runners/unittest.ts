import { failingPythonTest, interpreterFor, pythonEnv, pythonHomeOf, pythonRunnerOf } from './python.js'
import type { Runner, RunnerReport } from './runner.js'

/** unittest writes no report for programs, so this runs it with a result class that does. */
const DRIVER = `
import importlib, json, os, sys, traceback, unittest
job = json.loads(sys.argv.pop())
results, unloaded = [], []

class Result(unittest.TestResult):
    def add(self, test, status, error=None, row=()):
        if not isinstance(test, unittest.TestCase):
            return unloaded.append([path, str(error[1]) if error else "it is skipped as a whole"])
        entry = {"file": path, "titles": test.id().split(".")[-2:] + list(row), "status": status}
        if error:
            message = "".join(traceback.format_exception_only(*error[:2]))
            trace = "".join(traceback.format_exception(*error))
            entry["failure"] = {"message": message, "isAssertion": issubclass(error[0], AssertionError), "trace": trace}
        results.append(entry)
        self.shouldStop = bool(error) and job["bail"]
    def addSuccess(self, test): self.add(test, "passed")
    def addFailure(self, test, error): self.add(test, "failed", error)
    addError = addFailure
    def addSkip(self, test, reason): self.add(getattr(test, "test_case", test), "skipped")
    def addExpectedFailure(self, test, error): self.add(test, "skipped")
    def addUnexpectedSuccess(self, test): self.add(test, "skipped")
    def addSubTest(self, test, subtest, error):
        self.add(test, "failed" if error else "passed", error, [subtest.id()[len(test.id()) + 1:]])

loader = unittest.TestLoader()
loader.testNamePatterns = ["*." + name for name in job["only"]] or None
for path in job["files"]:
    folder, names = os.path.dirname(os.path.abspath(path)), [os.path.basename(path)[:-3]]
    while os.path.exists(os.path.join(folder, "__init__.py")):
        folder, name = os.path.split(folder)
        names.insert(0, name)
    sys.path.insert(0, folder)
    try:
        loader.loadTestsFromModule(importlib.import_module(".".join(names))).run(Result())
    except Exception as error:
        unloaded.append([path, repr(error)])
with open(job["report"], "w") as report:
    json.dump({"results": results, "unloaded": unloaded}, report)
`

export const unittest: Runner = {
  name: 'unittest',
  homeOf: (path, snapshot) =>
    pythonRunnerOf(path, snapshot) === 'unittest' ? pythonHomeOf(path, snapshot) : undefined,
  isConfig: () => false,
  flagsOf: ({ program }) => (program === 'unittest' ? [] : undefined),

  start(job) {
    const { files, bail, report, only = [] } = job
    const task = { files, bail, report, only: only.map((titles) => titles.slice(0, 2).join('.')) }
    return { program: interpreterFor(job), args: ['-c', DRIVER, JSON.stringify(task)], env: pythonEnv(job) }
  },

  read: (report) => JSON.parse(report) as RunnerReport,
  failingTest: failingPythonTest,
}
