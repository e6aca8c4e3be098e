name: Track

on:
  push:
    branches: [main]
  workflow_dispatch:

permissions:
  contents: write # to push results/asv to the branch asv-results

concurrency: track # each run starts from the results of the one before

jobs:
  asv:
    if: github.ref == 'refs/heads/main'
    runs-on: ubuntu-latest
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v4
        with:
          fetch-depth: 0 # asv places each result in the history
      - uses: actions/setup-python@v5
        with:
          python-version: "3.11"
          cache: pip
          cache-dependency-path: constraints.txt
      - name: Restore earlier results
        id: restore
        run: .ci/history restore
      - run: make track MACHINE=github
      # A failed benchmark is part of the history too.
      - name: Store the results
        id: store
        if: ${{ !cancelled() && steps.restore.outcome == 'success' }}
        run: .ci/history store
      - name: Publish
        id: publish
        if: ${{ !cancelled() && steps.store.outcome == 'success' }}
        run: .venv/bin/asv publish
      - uses: actions/upload-artifact@v4
        if: ${{ !cancelled() && steps.publish.outcome == 'success' }}
        with:
          name: asv-site
          path: .asv/html
          include-hidden-files: true
