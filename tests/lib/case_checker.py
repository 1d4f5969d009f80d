"""Hold regaudit against what really happens when a case is linked and run.

A case is one bash file, sourced in an empty folder. It sets:

  build() { ...; }        writes the sources and compiles them
  link=(g++ main.o ...)   the link command under audit
  intended=(Add Mul)      the names that the program's author means to register
  observe() { ./app; }    optional: prints the names that did register, one a line
  rules=(split-registry)  optional: rules that must be raised as errors or warnings
  flags=(--expect Mul)    optional: more options for `regaudit link`
  fixable=no              optional: no change to the link line alone can mend it
  by_symbol=yes           optional: the name survives only inside an identifier
  nameless=yes            optional: only the rules are checked, since start-up never sees the name
  needs=(mold)            optional: programs without which the case is skipped

No case states its own answer: lost = intended - observed. regaudit passes when its
errors and warnings name every lost name, call nothing lost that registered, stay
silent on a healthy link, and its `fixed_command` yields a program that registers
every intended name exactly once without silencing the linker. So must `link --repair`.
tests/run runs the cases.

A case must lose something, or it would pass once a new toolchain no longer shows its fault. One
that loses nothing says so with the word "healthy" in its file's name, and is held to that.
"""
import json
import re
import shlex
import shutil
import subprocess
from pathlib import Path

TOOLS = shlex.quote(str(Path(__file__).resolve().parent / "tools.sh"))
DEFAULTS = "rules=(); flags=(); needs=(); intended=(); fixable=yes; by_symbol=no; nameless=no; observe() { ./app; }"
DROPPED = {"dropped-member", "dropped-library", "dropped-section"}
REGISTRY = {"duplicate-registration", "split-registry", "init-order", "unloadable-module"}
NAMELESS = {"ineffective-flag", "cpu-unsupported"}
SILENCERS = re.compile(r"muldefs|allow-multiple|unresolved-symbols|noinhibit-exec|dynamic_lookup|[/-]force(:|$)", re.I)


class Failed(Exception):
    pass


class Skipped(Exception):
    pass


class Case:
    def __init__(self, path, folder, saved=None):
        self.path, self.folder, self.saved = path.resolve(), folder, saved

    def build(self):
        """Fill the folder; from `saved`, if an earlier run has left its build there."""
        if self.saved and self.saved.exists():
            shutil.copytree(self.saved, self.folder, symlinks=True, dirs_exist_ok=True)
            return
        must(self.shell("set -e; build"), "build")
        if self.saved:
            shutil.copytree(self.folder, self.saved, symlinks=True)

    def run(self, argv):
        try:
            return subprocess.run(argv, cwd=self.folder, capture_output=True, text=True,
                                  errors="replace", timeout=300, stdin=subprocess.DEVNULL)
        except subprocess.TimeoutExpired:
            raise Failed(f"no answer in 300 s from {argv[0]}") from None

    def shell(self, script, *args):
        return self.run(["bash", "-c", f'source {TOOLS}; {DEFAULTS}; source "$0"; {script}', str(self.path), *args])

    def array(self, name):
        return self.shell(f'for x in "${{{name}[@]}}"; do printf "%s\\0" "$x"; done').stdout.split("\0")[:-1]

    def command(self, argv):
        """Run argv with whatever the case exports, such as PATH or LIBRARY_PATH."""
        return self.shell('exec "$@"', *argv)

    def observe(self):
        return self.shell("observe").stdout.splitlines()


def must(result, what):
    if result.returncode:
        raise Failed(f"{what} exited {result.returncode}: {result.stderr.strip()[-400:]}")


def mentions(finding, name, inside_symbols=False):
    letters = "A-Za-z0-9" if inside_symbols else "A-Za-z0-9_"
    word = re.compile(rf"(?<![{letters}]){re.escape(name)}(?![{letters}])")
    return any(word.search(n) for n in finding.get("names", []))


def audit(case, regaudit, command, options=()):
    """Link through regaudit. Returns the report and its errors and warnings."""
    path = Path(case.folder) / "regaudit-report.json"
    path.unlink(missing_ok=True)
    must(case.command([regaudit, "link", "--fail-on", "never", "--format", "json", "--output", str(path),
                       *case.array("flags"), *options, "--", *command]), "regaudit")
    try:
        report = json.loads(path.read_text())
        return report, [f for f in report["findings"] if f["severity"] in ("error", "warning")]
    except (OSError, ValueError, KeyError) as error:
        raise Failed(f"no readable report: {error!r}") from None


def check_premise(case, lost):
    healthy = "healthy" in case.path.stem.split("-")
    if healthy and lost:
        raise Failed(f"the case is called healthy, but loses {lost}")
    if not healthy and not lost:
        raise Failed("the case loses nothing, and is not called healthy")


def check_findings(case, loud, lost, observed):
    rules = set(case.array("rules"))
    by_symbol = case.array("by_symbol") == ["yes"]
    by_dropping = not rules or rules & DROPPED
    allowed = set(rules)
    if lost:
        allowed |= {"ineffective-flag"} | (DROPPED if by_dropping else set()) | (REGISTRY if rules & REGISTRY else set())
    for finding in loud:
        if finding["rule"] not in allowed:
            raise Failed(f"false alarm: {finding['rule']} on {finding.get('file')}")
        if finding["rule"] in ("dropped-member", "dropped-library") and not Path(case.folder, finding["file"]).is_file():
            raise Failed(f"no such file: {finding['file']}")
    for rule in rules:
        raised = [f for f in loud if f["rule"] == rule]
        if not raised:
            raise Failed(f"rule {rule} not raised")
        named = rule not in NAMELESS and case.array("nameless") != ["yes"]
        if named and not any(mentions(f, name, by_symbol) for f in raised for name in lost):
            raise Failed(f"{rule} names none of {lost}")
    dropped = [f for f in loud if f["rule"] in DROPPED]
    for name in lost if by_dropping else []:
        if not any(mentions(f, name, by_symbol) for f in dropped):
            raise Failed(f"missed: {name} is lost")
    for name in observed:
        if any(name in f.get("names", []) for f in dropped):
            raise Failed(f"false alarm: {name} does register")


def check_mended(case, loud, how):
    after = case.observe()
    wrong = [name for name in case.array("intended") if after.count(name) != 1]
    if wrong:
        raise Failed(f"after {how}, not registered exactly once: {wrong}")
    for finding in loud:
        if finding["rule"] != "ineffective-flag":
            raise Failed(f"after {how}, still {finding['rule']} on {finding.get('file')}")


def check_fix(case, regaudit, fixed):
    if not fixed:
        raise Failed("no fixed_command")
    link = case.array("link")
    silencers = [word for word in fixed if word not in link and SILENCERS.search(word)]
    if silencers:
        raise Failed(f"the fix silences the linker: {silencers}")
    check_mended(case, audit(case, regaudit, fixed)[1], "the fix")


def judge(case, regaudit):
    """Raises Failed or Skipped. Without a regaudit, only says what the link loses."""
    absent = [p for p in case.array("needs") if case.shell('command -v "$1"', p).returncode]
    if absent:
        raise Skipped("needs " + ", ".join(absent))
    link = case.array("link")
    case.build()
    if regaudit:
        report, loud = audit(case, regaudit, link)
        wrapped = case.observe()
    must(case.command(link), "the link")
    observed = case.observe()
    lost = [name for name in case.array("intended") if name not in observed]
    check_premise(case, lost)
    if not regaudit:
        return f"lost={lost} observed={observed} rules={case.array('rules')}"

    if sorted(wrapped) != sorted(observed):
        raise Failed("the wrapped link gave another program than the bare link")
    check_findings(case, loud, lost, observed)
    if lost and case.array("fixable") == ["yes"]:
        check_fix(case, regaudit, report.get("fixed_command"))
        check_mended(case, audit(case, regaudit, link, ["--repair"])[1], "--repair")
    return ""
