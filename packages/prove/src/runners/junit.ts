import { createRequire } from 'node:module'
import { nameOf, withoutExtension } from '@jidoka/core'
import type * as HtmlParser from 'htmlparser2'
import type { TestResult } from './runner.js'

const require = createRequire(import.meta.url)

export interface TestCase extends Pick<TestResult, 'status' | 'failure'> {
  readonly name: string
  readonly classname: string
  /** As the case or its suite gives it. */
  readonly file: string | undefined
  readonly line: number | undefined
}

/** The cases of a report in JUnit's XML. */
export function readJUnit(xml: string): TestCase[] {
  const { DomUtils, parseDocument } = require('htmlparser2') as typeof HtmlParser
  return DomUtils.getElementsByTagName('testcase', parseDocument(xml, { xmlMode: true })).map((element) => {
    const { name = '', classname = '', file, line } = element.attribs
    const child = (tag: string): typeof element | undefined => DomUtils.getElementsByTagName(tag, element.children)[0]
    const fault = child('failure') ?? child('error')
    const trace = fault ? DomUtils.textContent(fault) : ''
    const suite = element.parent && 'attribs' in element.parent ? element.parent.attribs : {}
    return {
      name,
      classname,
      file: file ?? suite.file,
      line: line === undefined ? undefined : Number(line),
      status: fault ? 'failed' : child('skipped') ? 'skipped' : 'passed',
      failure: fault && { message: fault.attribs.message ?? trace, isAssertion: fault.name === 'failure', trace },
    }
  })
}

/** Which of the job's files a case is in. Many reports name only its class, or nothing. */
export function fileOfCase({ file, classname }: TestCase, files: readonly string[]): string | undefined {
  const named = `/${(file ?? classname).replaceAll('\\', '/')}`
  const classes = classname.split(/[.$/]/)
  const byClass = (path: string): boolean => classes.includes(withoutExtension(nameOf(path)))
  return (
    files.find((path) => named.endsWith(`/${path}`)) ??
    (file === undefined ? (files.find(byClass) ?? (files.length === 1 ? files[0] : undefined)) : undefined)
  )
}
