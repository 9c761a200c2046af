"""Stock tools take the OpenAPI document as it is shipped, and the clients that they make finish a match."""

import os
import re
import shutil
import subprocess
from importlib.resources import files
from pathlib import Path

import pytest

from tests.contract.test_openapi import PUBLISHED

pytestmark = pytest.mark.slow

PROGRAMS = Path(__file__).with_name("programs")
GENERATOR = files("openapi_generator_cli") / "openapi-generator.jar"
NPM_PACKAGES = ["@redocly/cli@2.83.0", "openapi-fetch@0.17.0", "openapi-typescript@7.13.0", "typescript@5.9.3"]
OFFLINE = {"REDOCLY_TELEMETRY": "off", "REDOCLY_SUPPRESS_UPDATE_NOTICE": "true", "GOPROXY": "off"}
# These programs run too briefly to gain from the optimizing compiler.
QUICK_JAVA = "-XX:TieredStopAtLevel=1"
ENDING = "a: Kicker's Left beats Keeper's Right, Kicker 89.94\n"


@pytest.fixture
def run(tmp_path):
    def output(*command):
        done = subprocess.run(command, cwd=tmp_path, env=os.environ | OFFLINE, capture_output=True, text=True)
        assert done.returncode == 0, done.stdout[-3000:] + done.stderr[-3000:]
        return done.stdout

    return output


@pytest.fixture
def generate(run):
    return lambda *options: run("java", QUICK_JAVA, "-jar", GENERATOR, "generate", "-i", PUBLISHED, "-g", *options)


def test_redocly_and_typescript(run, server, tmp_path):
    run("npm", "install", "--silent", "--no-save", "--prefix", ".", *NPM_PACKAGES)
    run("npx", "redocly", "lint", PUBLISHED)
    run("npx", "openapi-typescript", PUBLISHED, "-o", "rpsls.ts")
    shutil.copy(PROGRAMS / "play.mts", tmp_path)
    run("npx", "tsc", "--strict", "--skipLibCheck", "--module", "nodenext", "--target", "es2022", "play.mts")
    assert run("node", "play.mjs", server.url) == ENDING


def test_java(generate, run, server, tmp_path):
    # The JDK's own HTTP client needs only libraries that the generator's jar holds too, and this one annotation.
    generate("java", "--library", "native", "-p", "openApiNullable=false")
    annotation = "package javax.annotation; public @interface Generated { String[] value(); %s }"
    (tmp_path / "Generated.java").write_text(annotation % 'String date() default ""; String comments() default "";')
    sources = [*tmp_path.glob("src/main/**/*.java"), "Generated.java", PROGRAMS / "Play.java"]
    run("javac", f"-J{QUICK_JAVA}", "-nowarn", "-proc:none", "-cp", GENERATOR, "-d", "classes", *sources)
    assert run("java", QUICK_JAVA, "-cp", f"classes:{GENERATOR}", "Play", server.url) == ENDING


def test_go(generate, run, server, tmp_path):
    generate("go")
    # Debian's Go is older than the module asks for, and compiles it all the same.
    module = tmp_path / "go.mod"
    module.write_text(re.sub(r"(?m)^go .*", "go 1.19", module.read_text()))
    assert run("go", "run", "-gcflags=-N -l", PROGRAMS / "play.go", server.url) == ENDING


def test_c_sharp_is_generated(generate, tmp_path):
    generate("csharp")
    assert "CommitAsync" in next(tmp_path.glob("src/*/Api/MatchesApi.cs")).read_text()
    # This is how it writes a choice that may be unset or null without checking, and so throws.
    unchecked = re.compile(r"EnumToJsonValue\([\w.]+!\.Value\)")
    assert [model.name for model in tmp_path.glob("src/*/Model/*.cs") if unchecked.search(model.read_text())] == []
