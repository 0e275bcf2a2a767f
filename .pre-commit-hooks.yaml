# jidoka reads the change from git, since the framework's list of files leaves out deleted ones.
- id: jidoka
  name: jidoka
  description: Block what a commit or merge introduces, and say how to repair it.
  entry: jidoka check --staged
  language: node
  always_run: true
  pass_filenames: false
  stages: [pre-commit, pre-merge-commit]
  minimum_pre_commit_version: 3.2.0

- id: jidoka-push
  name: jidoka
  description: Judge a pushed branch against the default branch.
  entry: jidoka pre-push
  language: node
  always_run: true
  pass_filenames: false
  stages: [pre-push]
  minimum_pre_commit_version: 3.2.0
