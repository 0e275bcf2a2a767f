import { filters, loosens, notZero, type Program, tightens } from './program.js'

const goTest: Program = {
  name: 'go test',
  kind: 'test',
  subjects: /_test\.go$/,
  flags: { '-run -skip': filters(), '-short': loosens(), '-race': tightens(), '-count': notZero() },
  env: { GOFLAGS: '' },
}

export const go: Program[] = [
  goTest,
  { ...goTest, name: 'gotestsum' },
  { name: 'go vet', kind: 'lint', subjects: /\.go$/ },
]
