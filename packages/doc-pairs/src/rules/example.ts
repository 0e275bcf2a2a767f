/** The confirmed pair that the rules' examples start from. */
export const CONFIRMED_PAIR = {
  'guide.md': '## Run\n',
  'guide.zh.md': '## 运行\n',
  'guide.i18n.yaml': '/run:\n  en: 4e0248e4c6474fc6\n  zh: eb2fb8d78c7d6bc0\n',
}
