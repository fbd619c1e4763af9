# Builds and tests the wheels and the sdist, and keeps them as artifacts. It publishes nothing.
name: Wheels

on:
  push:
    tags: ["v*"]
  pull_request:
    paths:
      - .github/workflows/wheels.yml
      - LICENSE
      - LICENSES/**
      - MANIFEST.in
      - nnbitgen/**
      - pyproject.toml
      - setup.py
      - src/**
      - tests/**
  workflow_dispatch:

permissions:
  contents: read

jobs:
  wheels:
    strategy:
      fail-fast: false
      matrix:
        # Each runner builds for its own processor; pyproject.toml lists the Pythons.
        os: [ubuntu-24.04, ubuntu-24.04-arm, macos-15-intel, macos-15, windows-2025, windows-11-arm]
    runs-on: ${{ matrix.os }}
    steps:
      - uses: actions/checkout@v7
        with:
          persist-credentials: false
      - uses: actions/setup-python@v7
        with:
          python-version: "3.14"
      - run: python -m pip install cibuildwheel==4.4.0
      - run: python -m cibuildwheel --output-dir wheelhouse
      - uses: actions/upload-artifact@v7
        with:
          name: wheels-${{ matrix.os }}
          path: wheelhouse/*.whl
          if-no-files-found: error

  sdist:
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@v7
        with:
          persist-credentials: false
      - uses: actions/setup-python@v7
        with:
          python-version: "3.14"
      - run: python -m pip install build
      - run: python -m build --sdist
      - name: Install the sdist, and run the tests that it carries
        working-directory: ${{ runner.temp }}
        run: |
          mkdir unpacked
          tar --extract --file "$GITHUB_WORKSPACE"/dist/*.tar.gz --directory unpacked --strip-components=1
          cd unpacked
          python -m pip install . --group values
          python -P -m pytest @tests/of_values.txt
      - uses: actions/upload-artifact@v7
        with:
          name: sdist
          path: dist/*.tar.gz
          if-no-files-found: error
