"""`python -m tests.on_postgres ARGUMENTS` runs pytest against a throwaway PostgreSQL."""

import os
import subprocess
import sys

from tests.services import Postgres

if __name__ == "__main__":
    with Postgres() as server:
        environment = os.environ | {"DATABASE_URL": server.new_database()}
        sys.exit(subprocess.call([sys.executable, "-m", "pytest", *sys.argv[1:]], env=environment))
