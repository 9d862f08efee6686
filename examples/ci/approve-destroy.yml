# Applies infra/ on each push to main. A plan that destroys something waits for a second person.
#
# Before the first run, create these. GitHub would create a missing environment with no protection.
#   - The environments "production" and "production-destroy", each with the secret WRITE_TOKEN.
#     The second has required reviewers, and "Prevent self-review".
#   - The repository secrets READ_TOKEN, and PLAN_KEY: a long random text.
#   - The repository variable PROVIDER_REPOSITORY: where this provider's source is (owner/name).
name: Apply

on:
  push:
    branches: [main]

permissions:
  contents: read

concurrency: production

defaults:
  run:
    shell: bash
    working-directory: infra

env:
  TERRAFORM_VERSION: 1.15.5 # Only the version that saved a plan can apply it.
  TF_INPUT: 0

jobs:
  plan:
    runs-on: ubuntu-latest
    outputs:
      environment: ${{ steps.plan.outputs.environment }}
      provider: ${{ steps.provider.outputs.commit }}
    steps:
      - uses: actions/checkout@v4
      - uses: actions/checkout@v4
        id: provider
        with:
          repository: ${{ vars.PROVIDER_REPOSITORY }}
          path: provider
      - uses: actions/setup-go@v5
        with:
          go-version-file: provider/go.mod
          cache-dependency-path: provider/go.sum
      - uses: hashicorp/setup-terraform@v3
        with:
          terraform_version: ${{ env.TERRAFORM_VERSION }}
          terraform_wrapper: false # The wrapper changes exit statuses.
      - run: make -C ../provider install

      - id: plan
        env:
          CUSTOM_API_TOKEN: ${{ secrets.READ_TOKEN }}
          PLAN_KEY: ${{ secrets.PLAN_KEY }}
        run: |
          terraform init
          terraform plan -out=tfplan
          status=0
          customctl review tfplan --fail-on forget,recreate --format markdown >>"$GITHUB_STEP_SUMMARY" || status=$?
          case $status in
            0) echo environment=production >>"$GITHUB_OUTPUT" ;;
            2) echo environment=production-destroy >>"$GITHUB_OUTPUT" ;;
            *) exit "$status" ;;
          esac
          # A saved plan holds sensitive values in the clear. It needs the same lock file to be applied.
          tar -c tfplan .terraform.lock.hcl | openssl enc -aes-256-cbc -pbkdf2 -pass env:PLAN_KEY -out plan.enc

      - uses: actions/upload-artifact@v4
        with:
          name: plan
          path: infra/plan.enc
          retention-days: 3

  apply:
    needs: plan
    runs-on: ubuntu-latest
    environment: ${{ needs.plan.outputs.environment }} # This is where the run waits.
    steps:
      - uses: actions/checkout@v4
      - uses: actions/checkout@v4
        with:
          repository: ${{ vars.PROVIDER_REPOSITORY }}
          ref: ${{ needs.plan.outputs.provider }}
          path: provider
      - uses: actions/setup-go@v5
        with:
          go-version-file: provider/go.mod
          cache-dependency-path: provider/go.sum
      - uses: hashicorp/setup-terraform@v3
        with:
          terraform_version: ${{ env.TERRAFORM_VERSION }}
          terraform_wrapper: false
      - run: make -C ../provider install
      - uses: actions/download-artifact@v4
        with:
          name: plan
          path: infra

      - id: apply
        env:
          CUSTOM_API_TOKEN: ${{ secrets.WRITE_TOKEN }}
          PLAN_KEY: ${{ secrets.PLAN_KEY }}
        run: |
          openssl enc -d -aes-256-cbc -pbkdf2 -pass env:PLAN_KEY -in plan.enc | tar -x
          terraform init -lockfile=readonly
          terraform apply tfplan
