import { defineCommand } from '../command.js'
import { drill } from '../drill/index.js'
import { drillReport, faultsOf } from '../drill/report.js'
import { Project } from '../init/project.js'
import { openRepository } from '../open-repository.js'
import { print } from '../terminal.js'

export const drillCommand = defineCommand({
  name: 'drill',
  summary: 'Try the git hooks on planted defects, and read the CI job',
  details:
    'In a throwaway copy, sends one planted defect for each plugin and one clean change through the installed git hooks,\nand checks that CI runs `jidoka ci`. Your own hooks run too. Nothing is pushed to a real remote.',
  flags: {},
  run() {
    const result = drill(new Project(openRepository()))
    print(drillReport(result))
    return faultsOf(result).length > 0 ? 1 : 0
  },
})
