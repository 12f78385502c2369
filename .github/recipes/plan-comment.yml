# Posts the plan on a pull request, and updates that comment on every push.
# Copy this into .github/workflows/ of the repository that holds your configuration.
name: Plan

on: pull_request

permissions:
  contents: read
  pull-requests: write

concurrency:
  group: plan-${{ github.ref }}

jobs:
  plan:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: hashicorp/setup-terraform@v3
        with:
          terraform_wrapper: false
      - name: Install plandiff
        run: cargo install --locked --git "$URL" --rev "$COMMIT" plandiff
        env:
          URL: ${{ vars.PLANDIFF_GIT_URL }}
          COMMIT: ${{ vars.PLANDIFF_COMMIT }}

      # Sign in to your backend and providers here.

      - name: Plan
        # Terraform's own rendering can hold unmarked copies of secrets, so it stays out of the log.
        run: |
          terraform init -input=false
          terraform plan -input=false -out=saved.tfplan > /dev/null
      - name: Comment
        run: |
          plandiff diff saved.tfplan --format markdown > comment.md
          gh pr comment "$NUMBER" --body-file comment.md --edit-last --create-if-none
        env:
          GH_TOKEN: ${{ github.token }}
          NUMBER: ${{ github.event.pull_request.number }}
      - name: Fail if anything is destroyed
        run: plandiff diff saved.tfplan --summary --fail-on destroy
