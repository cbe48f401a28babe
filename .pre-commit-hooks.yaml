- id: code-kit
  name: code-kit verify
  description: Refuses a commit that breaks the import rules in .claude/code-kit.json.
  entry: code-kit verify --staged
  language: python
  # A changed tsconfig or a deleted file can break a rule elsewhere, so the whole staged tree is judged.
  pass_filenames: false
  always_run: true
  stages: [pre-commit, pre-merge-commit, manual]
  minimum_pre_commit_version: "3.2.0"
