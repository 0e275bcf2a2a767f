name: Publish
# Run it once `npm run release:version` is merged.
on: workflow_dispatch
permissions:
  contents: read
  id-token: write
concurrency: publish
jobs:
  publish:
    if: github.ref == 'refs/heads/main'
    runs-on: ubuntu-latest
    environment: npm
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-node@v5
        with:
          node-version: 24
      - uses: mamba-org/setup-micromamba@v2
      - run: .ci/run
      # npm's trusted publishing takes the job's identity, so there is no token to keep.
      - run: npx changeset publish --no-git-tag
      - run: npm publish
