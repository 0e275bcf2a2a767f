/** The config of the rules' examples. */
export function exampleConfig(ui = '', db = ''): string {
  return `{
  "layers": [
    { "name": "ui", "files": ["src/ui/**"]${ui} },
    { "name": "service", "files": ["src/service/**"] },
    { "name": "db", "files": ["src/db/**"]${db} }
  ]
}
`
}

export const EXAMPLE_FILES = {
  'src/ui/page.ts': "import { listUsers } from '../service/users.js'\n\nexport const page = listUsers()\n",
  'src/service/users.ts': "import { query } from '../db/index.js'\n\nexport const listUsers = () => query('users')\n",
  'src/db/index.ts': "export { query } from './query.js'\n",
  'src/db/query.ts': 'export const query = (table: string) => [table]\n',
}
