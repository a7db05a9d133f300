# Merge into .gitlab-ci.yml, and add a nightly pipeline schedule.
# TFMEND_TOKEN is a masked, protected variable: an access token with the api scope and the Developer role.
variables:
  # Anything that pip can install.
  TFMEND_SOURCE: git+https://git.example.com/your-org/tfmend.git@vX.Y.Z

.tfmend:
  image: python:3.13
  before_script:
    - pip install --quiet "$TFMEND_SOURCE"

tfmend-check:
  extends: .tfmend
  rules:
    - if: $CI_PIPELINE_SOURCE == "merge_request_event"
    - if: $CI_PIPELINE_SOURCE == "push" && $CI_COMMIT_BRANCH == $CI_DEFAULT_BRANCH
  script:
    - tfmend check --output-format gitlab --output-file tfmend.json
  artifacts:
    when: always
    reports:
      codequality: tfmend.json

tfmend-nightly:
  extends: .tfmend
  rules:
    - if: $CI_PIPELINE_SOURCE == "schedule"
  parallel: 2
  timeout: 2h
  variables:
    GIT_STRATEGY: none
  script:
    - tfmend pr --org "$CI_PROJECT_ROOT_NAMESPACE" --filter "infra-*" --shard "$CI_NODE_INDEX/$CI_NODE_TOTAL" --label drift
