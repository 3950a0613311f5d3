#!/usr/bin/env python3
"""Copy the public headers into the build tree, and touch a file to say so.

usage: copy_headers.py INCLUDE_FOLDER COPY STAMP
"""
import shutil
import sys
from pathlib import Path

if __name__ == "__main__":
    source, copy, stamp = map(Path, sys.argv[1:])
    if copy.is_symlink():
        copy.unlink()
    shutil.rmtree(copy, ignore_errors=True)
    shutil.copytree(source, copy)
    stamp.touch()
