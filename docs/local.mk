dist_doc_DATA += docs/cpu.md
