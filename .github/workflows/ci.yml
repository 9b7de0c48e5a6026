name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  test:
    runs-on: ubuntu-24.04
    timeout-minutes: 30
    # Debian, because Ubuntu's chromium package only points to a snap.
    container:
      image: python:3.11-trixie
      # Lets bubblewrap make its namespaces, so that both sandboxes are tested.
      options: --init --privileged --shm-size=1g
    steps:
      - uses: actions/checkout@v7
        with:
          persist-credentials: false
      - run: git config --global --add safe.directory "$GITHUB_WORKSPACE"
      - run: bash .ci/run
