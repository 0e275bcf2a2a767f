name: jidoka
description: Stop slop in a change, and say how to repair it. Check out with fetch-depth 0 first.
branding:
  icon: octagon
  color: red

inputs:
  working-directory:
    description: The project's folder, where it is not the repository's root.
    default: .
  base:
    description: Judge against the merge base with this revision, instead of the event's base.
    default: ''
  sarif-file:
    description: Also write a SARIF report to this file, relative to the project's folder.
    default: ''
  use-installed:
    description: Run the project's installed jidoka, which a pull request can replace, instead of the action's own.
    default: 'false'
  comment:
    description: Keep the digest in one comment on the pull request. The job needs the permission to write to pull requests.
    default: 'false'
  token:
    description: Reads who has approved new waivers, and writes the comment. Empty turns that off.
    default: ${{ github.token }}

runs:
  using: composite
  steps:
    - shell: bash
      working-directory: ${{ inputs.working-directory }}
      env:
        INPUT_BASE: ${{ inputs.base }}
        INPUT_SARIF_FILE: ${{ inputs.sarif-file }}
        INPUT_USE_INSTALLED: ${{ inputs.use-installed }}
        INPUT_COMMENT: ${{ inputs.comment }}
        INPUT_TOKEN: ${{ inputs.token }}
      run: node "$GITHUB_ACTION_PATH/action/run.js"
