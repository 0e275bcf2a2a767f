# Copy to .github/workflows/. It opens at most one small clean-up pull request a day.
name: Sweep
on:
  schedule:
    - cron: '17 5 * * *'
  workflow_dispatch:
permissions:
  contents: write
  pull-requests: write
concurrency: sweep
jobs:
  sweep:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
        with:
          # The history says which files change often.
          fetch-depth: 0
      - uses: actions/setup-node@v4
        with:
          node-version: 22
      - run: npm ci
      - run: ./sweep.sh
        env:
          # Any command that reads a task on stdin and edits the working tree.
          AGENT: ${{ vars.SWEEP_AGENT }}
          GH_TOKEN: ${{ github.token }}
