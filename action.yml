name: Parity gate
description: Proves that a rewrite behaves like the program it replaces, and blocks the merge when it does not.
branding:
  icon: check-circle
  color: green

inputs:
  github-token:
    description: The token that posts the check, the status and the comment, and pushes the report.
    default: ${{ github.token }}
  config:
    description: The config file, relative to the workspace.
    default: parity.yaml
  mode:
    description: >-
      `run` runs the layers in this action's container and posts the result. `install` puts `parity` on
      the runner's PATH. `publish` posts the report that `parity run` wrote. `review` runs the gate again
      when a review allows a change that weakens it, or takes that back. `cutover` decides GO, HOLD or
      ROLLBACK from a folder of evidence, and posts that as a check of its own.
    default: run
  name:
    description: Keeps two configurations on one pull request apart. The commit status is `parity/<name>`.
    default: gate
  report:
    description: The report that `mode` `publish` posts. By default, `.parity/report.json` beside the config file.
    default: ""
  evidence:
    description: The folder that `mode` `cutover` reads. By default, the config's.
    default: ""
  artifact:
    description: What `mode` `cutover` releases, as `parity cutover --artifact` takes it, one to a line. By default, the config's.
    default: ""
  pages-branch:
    description: The branch that GitHub Pages serves. Empty turns publishing to Pages off.
    default: gh-pages
  pages-dir:
    description: The folder on that branch that holds the reports.
    default: parity
  pages-public:
    description: Set to `true` to publish a private repository's reports to a site that anyone can read.
    default: "false"
  pages-url:
    description: The address at which `pages-dir` is served, where GitHub's Pages settings do not give it.
    default: ""
  pages-retention-days:
    description: How many days a report stays on the site after its last push. `0` sets no limit.
    default: "90"

outputs:
  verdict:
    description: "`pass`, `fail` or `unproven`."
  report:
    description: The path of `report.json`, relative to the workspace. Empty when there is no usable report.
  report-url:
    description: The address of the report on GitHub Pages. Empty when it is not served there.
  parity-rate:
    description: The share of compared cases that matched, from 0 to 1. Empty when none was compared.
  inventory-coverage:
    description: The share of inventory rows that are verified, from 0 to 1. Empty without an inventory.
  site:
    description: A folder with the whole site, for `actions/upload-pages-artifact`. Empty when Pages serves the branch.
  decision:
    description: "`go`, `hold` or `rollback`. Empty unless `mode` is `cutover`."

runs:
  using: docker
  image: Dockerfile
