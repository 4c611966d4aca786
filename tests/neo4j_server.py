"""Start the real Neo4j server from Maven Central, for machines that have Java but no Docker."""

import secrets
import socket
import subprocess
from contextlib import contextmanager
from pathlib import Path

import neo4j

HERE = Path(__file__).parent / "neo4j"
CLASSPATH = HERE / "target" / "classpath"


def classpath():
    """Neo4j's jars, which Maven fetches the first time."""
    is_fresh = CLASSPATH.exists() and CLASSPATH.stat().st_mtime > (HERE / "pom.xml").stat().st_mtime
    if not is_fresh:
        goal = ["dependency:build-classpath", f"-Dmdep.outputFile={CLASSPATH}"]
        subprocess.run(["mvn", "--quiet", "--batch-mode", *goal], cwd=HERE, check=True)
        CLASSPATH.touch()
    return CLASSPATH.read_text()


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


@contextmanager
def running(folder, heap="400m", options=()):
    """Run a server in a new folder, and yield the environment variables that lead to it."""
    port, password = free_port(), secrets.token_hex(12)
    command = ["java", f"-Xmx{heap}", *options, "-cp", classpath(), HERE / "Server.java"]
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    # Leaving the block closes the server's standard input, and so does our death.
    with subprocess.Popen([*command, folder, str(port)], **pipes) as server:
        if "ready\n" not in server.stdout:
            raise RuntimeError(f"Neo4j did not start. See {folder}/logs/debug.log.")
        uri = f"bolt://127.0.0.1:{port}"
        with neo4j.GraphDatabase.driver(uri, auth=("neo4j", "neo4j")) as driver:
            change = "ALTER CURRENT USER SET PASSWORD FROM 'neo4j' TO $password"
            driver.execute_query(change, password=password, database_="system")
        yield {"NEO4J_URI": uri, "NEO4J_USERNAME": "neo4j", "NEO4J_PASSWORD": password}
