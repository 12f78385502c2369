# Shows the plan's counts on a merge request, with a link to the whole diff.
# Copy this job into .gitlab-ci.yml, and set PLANDIFF_URL to a release's archive for Linux.
plan:
  image:
    name: hashicorp/terraform:1.15
    entrypoint: [""]
  rules:
    - if: $CI_PIPELINE_SOURCE == "merge_request_event"
  before_script:
    - apk add --no-cache jq
    - wget -qO- "$PLANDIFF_URL" | tar -xz -C /usr/local/bin plandiff
  script:
    - terraform init -input=false
    # Terraform's own rendering can hold unmarked copies of secrets, so it stays out of the log.
    - terraform plan -input=false -out=saved.tfplan > /dev/null
    - plandiff saved.tfplan --out html=plan.html --out json=diff.json --fail-on destroy
  # This runs even if the gate fails.
  after_script:
    - |
      if [ -s diff.json ]; then
        jq --slurp 'map(.summary) | {
          create: map(.add) | add, update: map(.change) | add, delete: map(.destroy) | add
        }' diff.json > counts.json
      fi
  artifacts:
    when: always
    access: developer
    expose_as: plan
    paths: [plan.html]
    reports:
      terraform: counts.json
