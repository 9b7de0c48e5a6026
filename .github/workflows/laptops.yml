# Grades a made-up class as an instructor would, in the portable sandbox, with Pyodide's own files.
name: macOS and Windows

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  grade:
    strategy:
      fail-fast: false
      matrix:
        os: [macos-26, windows-2025]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v7
        with:
          persist-credentials: false
      - uses: actions/setup-python@v7
        with:
          python-version: "3.13"
      - run: python -m pip install -c constraints.txt -e .
      - run: python tests/grading/sandbox/on_a_laptop.py hw1 hw2 hw3
