#!/usr/bin/env python
from curator.cli import main

if __name__ == "__main__":
    main()
