# Posts the plan on a pull request, and updates that comment on every push.
# Copy this into .github/workflows/ of the repository that holds your configuration.
name: Plan

on: pull_request

permissions:
  contents: read
  pull-requests: write

concurrency:
  group: plan-${{ github.ref }}

defaults:
  run:
    shell: bash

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
        run: |
          mkdir "$RUNNER_TEMP/plandiff"
          cd "$RUNNER_TEMP/plandiff"
          archive=plandiff-x86_64-unknown-linux-musl.tar.gz
          gh release download "$VERSION" --repo "$SOURCE" --pattern "$archive" --pattern SHA256SUMS
          sha256sum --check --ignore-missing SHA256SUMS
          tar -xzf "$archive" plandiff
          pwd >> "$GITHUB_PATH"
        env:
          GH_TOKEN: ${{ github.token }}
          SOURCE: ${{ vars.PLANDIFF_REPOSITORY }}
          VERSION: ${{ vars.PLANDIFF_VERSION }}

      # Sign in to your backend and providers here.

      - name: Plan, and fail if anything is destroyed
        # Terraform's own rendering can hold unmarked copies of secrets, so it stays out of the log.
        run: |
          terraform init -input=false
          terraform plan -input=false -out=saved.tfplan > /dev/null
          plandiff saved.tfplan --out markdown="$RUNNER_TEMP/comment.md" --fail-on destroy
      - name: Comment
        # Also after a failure, or the comment would go on showing an earlier commit's plan.
        if: always()
        run: |
          body=$RUNNER_TEMP/comment.md
          if [[ ! -s $body ]]; then
            printf '%s -->\n### Planning failed\n\nSee [the log](%s).\n' "$MARKER" \
              "$GITHUB_SERVER_URL/$GITHUB_REPOSITORY/actions/runs/$GITHUB_RUN_ID" > "$body"
          fi
          cat "$body" >> "$GITHUB_STEP_SUMMARY"
          # A fork's token cannot comment.
          [[ $HEAD_REPOSITORY == "$GITHUB_REPOSITORY" ]] || exit 0

          issues=repos/$GITHUB_REPOSITORY/issues
          id=$(gh api --paginate "$issues/$NUMBER/comments" | jq --slurp '
            add | map(select(.user.login == "github-actions[bot]" and (.body | startswith(env.MARKER))))
            | last.id // empty')
          if [[ $id ]]; then
            gh api --silent --method PATCH "$issues/comments/$id" --field body=@"$body"
          else
            gh api --silent --method POST "$issues/$NUMBER/comments" --field body=@"$body"
          fi
        env:
          GH_TOKEN: ${{ github.token }}
          HEAD_REPOSITORY: ${{ github.event.pull_request.head.repo.full_name }}
          MARKER: <!-- plandiff
          NUMBER: ${{ github.event.pull_request.number }}
