# prettier-ignore
errlog:
  stage: @STAGE@
  image: golang:1.26
  needs: []
  inherit:
    default: false
  variables:
    GIT_DEPTH: "0" # each commit is judged against its own tree@SOURCE@
  script:
    - |
@BUILD@
    - git fetch origin "+refs/heads/$CI_DEFAULT_BRANCH:refs/remotes/origin/$CI_DEFAULT_BRANCH"
    - errlog check
