name: raysum-lint
channels:
  - conda-forge
dependencies:
  - clang-tools=22.1
  # For Clang's own headers, which clang-tidy needs
  - clang-22=22.1
  - shellcheck=0.11
  - ruff=0.16
  - mypy=2.3
