import fc from 'fast-check'
import { expect, it } from 'vitest'
import { guardCommand } from '../src/agents/shell/guard.js'

it.each([
  'git commit --no-verify -m x',
  'git commit -m x --no-verif',
  'git add -A && git commit -anm x',
  'git add .\ngit -C app commit -m "a b" -n',
  '/usr/bin/git push origin main "--no-verify"',
  'git merge --no-verify topic',
  'git -c core.hooksPath=/dev/null commit -m x',
  'git -c alias.c="commit -n" c',
  'git config core.hooksPath /dev/null',
  'git config --local --unset core.hookspath',
  'git config set hook.jidoka.enabled false',
  'git config alias.ci "commit --no-verify"',
  'HUSKY=0 git commit -m x',
  'env LEFTHOOK=false git push',
  'SKIP=jidoka git commit -m x',
  'export SKIP=jidoka; git commit -m x',
  'export HUSKY=0',
  'GIT_CONFIG_COUNT=1 GIT_CONFIG_KEY_0=core.hooksPath GIT_CONFIG_VALUE_0=x git commit',
  'bash -lc "git commit -n"',
  'HUSKY=0 sh -c "git commit"',
  'sh <<EOF\ngit commit -n\nEOF',
  'eval "git push --no-verify"',
  'if true; then echo "$(git commit -n)"; fi',
  'timeout 60 sudo -u me git commit -n',
  'rm -f .git/hooks/pre-commit',
  'rm -rf ./.husky/',
  'rm .git/hooks/*',
  'rm "$(git rev-parse --git-path hooks)/pre-push"',
  'cd .git/hooks && mv pre-commit pre-commit.off',
  'chmod -x /home/me/app/.git/hooks/pre-push',
  'chmod 644 .jidoka/hooks/pre-commit',
  'echo "exit 0" > .husky/pre-commit',
  'sed -i /jidoka/d .husky/pre-commit',
  'ln -sf /bin/true .git/hooks/pre-commit',
  'find .git/hooks -type f -delete',
  'npx lefthook uninstall',
  'python -m pre_commit uninstall',
  'pnpm exec jidoka init --remove --yes',
])('denies %j', (command) => {
  expect(guardCommand(command)).toEqual({ deny: expect.stringContaining('git hooks') })
})

it.each([
  'git log -n 3 --grep=--no-verify',
  'git commit -m "Never use --no-verify or git commit -n"',
  'git commit -m -n',
  'git commit -am --no-verify',
  'git commit --message --no-verify',
  'git commit -mnew',
  'git commit -uno -m x',
  'git commit -- -n',
  'git commit --no-verify --verify',
  "git commit -m \"$(cat <<'EOF'\nDon't skip\n\ngit commit --no-verify\nEOF\n)\"",
  'cat > notes.md <<EOF\ngit commit -n\nEOF',
  'git commit -m x # not --no-verify',
  'git commit -m x | head -n 3',
  'git push -n',
  'git merge -n --no-verify-signatures topic',
  'git cherry-pick -n abc',
  'echo git commit -n',
  'grep -rn "HUSKY=0" .github',
  'git config core.hooksPath',
  'git config --get core.hooksPath .',
  'HUSKY=0 npm ci && git commit -m x',
  'SKIP=slow npm test; git commit -m x',
  'cat .git/hooks/pre-commit > /tmp/copy',
  'chmod +x .husky/pre-commit',
  'chmod 755 .git/hooks/pre-push',
  'echo "npm test" >> .husky/pre-commit',
  'echo "npx commitlint" > .husky/commit-msg',
  'cp scripts/commit-msg .git/hooks/',
  'rm .git/hooks/pre-commit.sample',
  'rm -r src/hooks',
  'npm uninstall husky-like',
  'pip uninstall pre-commit',
  'jidoka waive --list',
  'jidoka init --remove --dry-run',
  'jidoka check waive',
  'gh pr view --json labels',
])('allows %j', (command) => {
  expect(guardCommand(command)).toEqual({})
})

it.each([
  'jidoka waive 12 --reason x',
  'cd app && npx -y jidoka@latest waive --everything',
  'node node_modules/jidoka/dist/jidoka.cjs waive 12',
  'npm exec -- jidoka waive 12',
  'gh pr edit 7 --add-label jidoka-approve:12',
])('leaves %j to the person', (command) => {
  expect(guardCommand(command)).toEqual({ ask: expect.any(String), deny: expect.stringContaining('Only a person') })
})

it('copes with any text', () => {
  const piece = fc.constantFrom(
    'git ',
    'commit ',
    'sh -c ',
    'eval ',
    '-',
    '"',
    "'",
    '$(',
    ')',
    '`',
    '<<E\n',
    '\\',
    'A=',
    '>',
  )
  const answers = fc.property(fc.array(piece, { maxLength: 30 }), (pieces) => {
    expect(guardCommand(pieces.join(''))).toEqual({})
  })
  fc.assert(answers, { seed: 1, numRuns: 500 })
})
