import { existsSync } from 'node:fs'
import { join } from 'node:path'
import { describe, expect, it } from 'vitest'
import { parse } from 'yaml'
import { adopt, init, shop } from './fixture.js'

const WORKFLOW = '.github/workflows/jidoka.yml'
const GITLAB = '.gitlab-ci.yml'
const COMMIT = '0123456789'.repeat(4)
const dependingOn = (jidoka) => ({ 'package.json': { devDependencies: { jidoka } } })
const runsOf = (repo) => parse(repo.read(WORKFLOW)).jobs.jidoka.steps.flatMap(({ run }) => run ?? [])
const edit = (repo, path, change) => repo.write({ [path]: change(repo.read(path)) })

describe('the job installs the version that the project has, outside the checkout', () => {
  const URL = 'git+https://example.com/org/jidoka.git'
  const locked = (resolved) => ({ 'package-lock.json': { packages: { 'node_modules/jidoka': { resolved } } } })

  it.each([
    [{ ...dependingOn(URL), ...locked(`git+ssh://git@example.com/org/jidoka.git#${COMMIT}`) }, `${URL}#${COMMIT}`],
    [
      { ...dependingOn(`${URL}#main`), 'yarn.lock': `a:\n  resolution: "jidoka@${URL.slice(4)}#commit=${COMMIT}"\n` },
      `${URL}#${COMMIT}`,
    ],
    [
      {
        ...dependingOn('github:org/jidoka'),
        'pnpm-lock.yaml': `version: https://example.com/org/jidoka/tar.gz/${COMMIT}\n`,
      },
      `github:org/jidoka#${COMMIT}`,
    ],
    [{ ...dependingOn('^1.0.0'), 'node_modules/jidoka/package.json': { version: '1.2.3' } }, 'jidoka@1.2.3'],
    [
      { ...dependingOn('^1.0.0'), ...locked('https://example.com/jidoka/-/jidoka-1.2.3.tgz') },
      'https://example.com/jidoka/-/jidoka-1.2.3.tgz',
    ],
    [
      { ...dependingOn('1.2.3'), '.npmrc': 'registry=https://example.com/npm\n' },
      '--registry=https://example.com/npm jidoka@1.2.3',
    ],
    [dependingOn(URL), '"${JIDOKA_PACKAGE:?'],
    [{ 'go.mod': 'module shop\n' }, '"${JIDOKA_PACKAGE:?'],
  ])('%j', (files, source) => {
    const repo = shop(files)
    init(repo)
    const [install, judge] = runsOf(repo)
    expect(install.replaceAll("'", '')).toContain(
      `(cd "$jidoka_home" && npm install --global --install-links ${source}`,
    )
    expect(judge).toBe('jidoka ci --install --comment')
  })

  it('a tarball in the repository, by its content', () => {
    const repo = adopt(shop({ ...dependingOn('file:vendor/jidoka.tgz'), 'vendor/jidoka.tgz': 'packed' }))
    expect(runsOf(repo)[0]).toContain(`git cat-file blob ${repo.git('rev-parse', 'HEAD:vendor/jidoka.tgz')} >`)
  })

  it.each([
    ['github', WORKFLOW],
    ['gitlab', GITLAB],
  ])('and a second run on %s follows an upgrade', (ci, path) => {
    const repo = adopt(shop(dependingOn('1.0.0')), ['--ci', ci])
    const before = repo.read(path)
    init(repo.write(dependingOn('2.0.0')))
    expect(repo.read(path).replace(/Checksum: \w+/g, '')).toBe(
      before.replaceAll('@1.0.0', '@2.0.0').replace(/Checksum: \w+/g, ''),
    )
  })
})

it('the workflow runs on pull requests, a new base, labels, the merge queue and the default branch', () => {
  const repo = shop()
  repo.git('branch', '-m', 'main', 'master')
  init(repo)
  expect(parse(repo.read(WORKFLOW)).on).toEqual({
    pull_request: { types: expect.arrayContaining(['synchronize', 'edited', 'labeled', 'unlabeled']) },
    merge_group: {},
    push: { branches: ['master'] },
  })
})

describe('on GitLab the job', () => {
  it.each([
    'stages: [build]\nbuild:\n  script: make\n',
    'test:\n  script: make\n  except: [merge_requests]\n',
    'include:\n  - project: org/templates\n    file: all.yml\n',
  ])('joins the pipelines of %j, and starts none', (pipeline) => {
    expect(parse(adopt(shop({ [GITLAB]: pipeline })).read(GITLAB)).jidoka).toMatchObject({
      stage: '.post',
      needs: [],
      rules: [{ if: '$CI_MERGE_REQUEST_IID || $CI_COMMIT_BRANCH' }],
    })
  })

  it('starts its own where there is no other', () => {
    const repo = shop()
    repo.git('remote', 'add', 'origin', 'git@gitlab.example.com:shop/shop.git')
    expect(parse(adopt(repo).read(GITLAB)).jidoka).toMatchObject({
      stage: 'test',
      variables: { GIT_DEPTH: 0 },
      rules: [{ if: expect.stringContaining('merge_request_event') }, {}],
    })
  })
})

it('a job that is there already is left alone, and named if a change can replace its judge', () => {
  const repo = shop({ '.github/workflows/ci.yml': 'on: push\njobs:\n  a:\n    steps:\n      - run: npx jidoka ci\n' })
  expect(init(repo)).toContain('.github/workflows/ci.yml runs a jidoka that a change can replace')
  expect(existsSync(join(repo.top, WORKFLOW))).toBe(false)
})

describe('--remove', () => {
  const DEPLOY = '  deploy:\n    runs-on: ubuntu-latest\n    steps:\n      - run: ./deploy.sh # by hand\n'

  it('takes only our job out of a workflow that has gained another', () => {
    const repo = edit(adopt(shop()), WORKFLOW, (text) => text + DEPLOY)
    init(repo, ['--remove'])
    expect(repo.read(WORKFLOW)).toMatch(/^name: jidoka\n/)
    expect(repo.read(WORKFLOW).split('jobs:\n')[1]).toBe(DEPLOY)
  })

  it('takes only our job out of the markers on GitLab', () => {
    const mine = 'deploy:\n  script: ./deploy.sh\n'
    const repo = edit(adopt(shop(), ['--ci', 'gitlab']), GITLAB, (text) => text.replace('# jidoka:end', `${mine}$&`))
    init(repo, ['--remove'])
    expect(repo.read(GITLAB)).toBe(mine)
  })

  it('deletes a workflow that only a formatter has touched', () => {
    const repo = edit(adopt(shop()), WORKFLOW, (text) => text.replaceAll("'", '"').replaceAll('\n', '\r\n'))
    init(repo, ['--remove'])
    expect(existsSync(join(repo.top, WORKFLOW))).toBe(false)
  })

  it.each([
    ['a step', 'github', (text) => `${text}      - run: ./notify.sh\n`],
    ['a trigger', 'github', (text) => text.replace('on:\n', 'on:\n  workflow_dispatch: {}\n')],
    ['a comment', 'github', (text) => `${text}# Ask before you change this.\n`],
    ['a job that needs ours', 'github', (text) => `${text}${DEPLOY}    needs: jidoka\n`],
    ['a setting after the marker', 'gitlab', (text) => `${text}  tags: [large]\n`],
  ])('keeps a file that has gained %s, and says so', (_, ci, change) => {
    const path = ci === 'github' ? WORKFLOW : GITLAB
    const repo = edit(adopt(shop(), ['--ci', ci]), path, change)
    const edited = repo.read(path)
    expect(init(repo, ['--remove'])).toContain(`${path} is not as init wrote it`)
    expect(repo.read(path)).toBe(edited)
  })
})
