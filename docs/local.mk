dist_doc_DATA += docs/cpu.md
dist_doc_DATA += docs/command.md docs/files.md
dist_doc_DATA += docs/mpi.md docs/solvers.md
dist_doc_DATA += docs/migration.md docs/operations.md
dist_doc_DATA += docs/limits.md docs/testing.md
