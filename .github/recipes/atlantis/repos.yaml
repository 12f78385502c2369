# Has Atlantis comment with plandiff's review in place of Terraform's text.
# Add this to the server's repos.yaml, and put plandiff on the server's PATH.
workflows:
  default:
    plan:
      steps:
        - init
        - run: |
            set -e
            terraform=terraform$ATLANTIS_TERRAFORM_VERSION
            "$terraform" workspace select -or-create "$WORKSPACE" > /dev/null
            "$terraform" plan -input=false -no-color -out="$PLANFILE" > /dev/null
            # With the file gone, a plan that fails the gate cannot be applied.
            plandiff "$PLANFILE" --terraform "$terraform" --fail-on destroy || { rm "$PLANFILE"; exit 1; }
