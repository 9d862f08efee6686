# A workflow for a repository whose root module is in infra/.
# The repository variable PROVIDER_REPOSITORY says where this provider's source is (owner/name).
name: Smoke test

on: pull_request

permissions:
  contents: read

jobs:
  review:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
        with:
          path: proposed
      - uses: actions/checkout@v4
        with:
          ref: ${{ github.event.pull_request.base.sha }}
          path: base
      - uses: actions/checkout@v4
        with:
          repository: ${{ vars.PROVIDER_REPOSITORY }}
          path: provider

      - uses: actions/setup-go@v5
        with:
          go-version-file: provider/go.mod
          cache-dependency-path: provider/go.sum
      - uses: hashicorp/setup-terraform@v3
        with:
          terraform_wrapper: false # The wrapper changes exit statuses.
      - run: make -C provider install

      # No pipe here: it would hide the exit status. Add --allow PATTERN for what may be destroyed.
      - name: Apply offline, and fail on a destroy
        run: customctl smoke --base base/infra proposed/infra --format markdown >>"$GITHUB_STEP_SUMMARY"
