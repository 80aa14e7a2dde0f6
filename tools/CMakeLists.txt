# One executable per source file.
