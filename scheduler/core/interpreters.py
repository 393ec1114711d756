"""What the arguments of well-known interpreters, SQL clients and wrappers mean."""

from collections.abc import Iterator, Mapping
from enum import Enum, auto
from typing import NamedTuple


class Role(Enum):
    """What a program does with one argument."""

    DATA = auto()  # Anything that is not code.
    SCRIPT = auto()  # The file to run.
    PRELUDE = auto()  # A file to run before the main code.
    MODULE = auto()  # A dotted Python name.
    CODE = auto()  # Inline code in the program's own language.
    SHELL = auto()  # Inline shell text.
    FOLDER = auto()  # Where to run.
    SUBCOMMAND = auto()  # Only `run` goes on to name a command.
    COMMAND = auto()  # Another program, followed by its own arguments.


class Program(NamedTuple):
    operands: tuple[Role, ...]
    """By position; the last one repeats."""
    options: Mapping[str, Role]
    """Those that take a value. Any other option is a flag."""
    runs_stdin: bool = False
    """Given no code, it runs its standard input."""
    speaks_sql: bool = False
    bundles_flags: bool = True
    """`-ab` means `-a -b`."""
    stdin_flags: tuple[str, ...] = ()
    """Those that say that the code is on standard input, so that operands are its arguments."""

    def arguments(self, words: Iterator[str]) -> Iterator[tuple[Role, str]]:
        """Each argument with its role. Takes no more from `words` than it has yielded."""
        position = 0
        for word in words:
            if word in self.stdin_flags:
                yield Role.SCRIPT, "-"
            elif not word.startswith("-") or word == "-":
                yield self.operands[min(position, len(self.operands) - 1)], word
                position += 1
            elif option := self._option(word):
                role, attached = option
                yield role, attached or next(words, "")

    def is_ended_by(self, role: Role) -> bool:
        """Whether the words after such an argument belong to the code that it names."""
        takes_one_program = self.operands[-1] in (Role.SCRIPT, Role.COMMAND)
        return takes_one_program and role in (Role.SCRIPT, Role.MODULE, Role.CODE, Role.SHELL)

    def _option(self, word: str) -> tuple[Role, str] | None:
        name, _, attached = word.partition("=")
        if name in self.options:
            return self.options[name], attached
        if self.bundles_flags and not word.startswith("--"):
            for end, letter in enumerate(word[1:], start=2):
                if role := self.options.get(f"-{letter}"):
                    return role, word[end:]
        return None


def _options(**names_by_role: str) -> dict[str, Role]:
    return {
        name: Role[role.upper()] for role, names in names_by_role.items() for name in names.split()
    }


def _interpreter(**options: str) -> Program:
    return Program((Role.SCRIPT,), _options(**options), runs_stdin=True)


def _filter(**options: str) -> Program:
    return Program((Role.DATA,), _options(**options))


def _sql_client(**options: str) -> Program:
    return Program((Role.DATA,), _options(**options), runs_stdin=True, speaks_sql=True)


def _wrapper(*before_command: Role, **options: str) -> Program:
    return Program((*before_command, Role.COMMAND), _options(**options))


_SPARK_OPTIONS = """--archives --class --conf --deploy-mode --driver-class-path --driver-cores
    --driver-java-options --driver-library-path --driver-memory --exclude-packages --executor-cores
    --executor-memory --files --jars --keytab --master --name --num-executors --packages --principal
    --properties-file --proxy-user --py-files --queue --remote --repositories
    --total-executor-cores"""

_FAMILIES = {
    "python pypy": _interpreter(code="-c", module="-m", data="-W -X"),
    "sh bash dash ksh zsh": _interpreter(shell="-c", data="-o -O --rcfile")._replace(
        stdin_flags=("-s", "-es", "-se")
    ),
    "source .": Program((Role.SCRIPT,), {}),
    "eval": Program((Role.SHELL,), {}),
    "node nodejs": _interpreter(code="-e --eval -p --print", prelude="-r --require --import"),
    "ruby": _interpreter(code="-e", prelude="-r", folder="-C", data="-E -I"),
    "perl": _interpreter(code="-e -E", data="-F -I -M -m"),
    "php": _interpreter(code="-r -R", script="-f -F", data="-c -d"),
    "julia": _interpreter(code="-e -E --eval", prelude="-L --load", data="-J -p -t --threads"),
    "Rscript": _interpreter(code="-e"),
    "java": Program(
        (Role.SCRIPT,),
        _options(script="-jar", code="-m --module", data="-cp -classpath --class-path -p"),
        bundles_flags=False,
    ),
    "spark-submit": Program((Role.SCRIPT,), _options(data=f"-c {_SPARK_OPTIONS}")),
    "awk gawk mawk nawk": _filter(script="-f --file", data="-F -v"),
    "sed gsed": _filter(script="-f --file", data="-e --expression"),
    "jq": _filter(script="-f --from-file", data="-L"),
    "psql": _sql_client(
        script="-f --file", code="-c --command", data="-d -F -h -L -o -p -P -R -U -v"
    ),
    "mysql mariadb": _sql_client(code="-e --execute", data="-D -h -p -P -S -u"),
    "hive beeline spark-sql impala-shell": _sql_client(
        script="-f --query_file", code="-e -q --query", prelude="-i"
    )._replace(bundles_flags=False),
    "sqlite duckdb": _sql_client(
        script="-f",
        code="-c -s -cmd --cmd",
        prelude="-init --init",
        data="-newline -nullvalue -separator -vfs",
    )._replace(operands=(Role.DATA, Role.CODE), bundles_flags=False),
    "! { if then elif else while until do command nohup setsid": _wrapper(),
    "env": _wrapper(folder="-C --chdir", shell="-S", data="-u --unset"),
    "exec": _wrapper(data="-a"),
    "flock": _wrapper(Role.DATA, shell="-c --command", data="-E -w --timeout --wait"),
    "nice ionice": _wrapper(data="-c -n --adjustment"),
    "stdbuf": _wrapper(data="-e -i -o"),
    "sudo": _wrapper(folder="-D --chdir", data="-g --group -u --user"),
    "time": _wrapper(data="-f --format -o --output"),
    "timeout": _wrapper(Role.DATA, data="-k --kill-after -s --signal"),
    "xargs": _wrapper(data="-a --arg-file -d -E -I -L -n --max-args -P --max-procs -s"),
    "uv": _wrapper(
        Role.SUBCOMMAND,
        module="-m --module",
        folder="--directory",
        data="--env-file --extra --group --package --project -p --python -w --with"
        " --with-editable --with-requirements",
    ),
    "poetry pipenv pdm": _wrapper(Role.SUBCOMMAND, folder="-C --directory"),
    "conda mamba micromamba": _wrapper(Role.SUBCOMMAND, folder="--cwd", data="-n --name -p"),
}
_PROGRAMS = {name: program for names, program in _FAMILIES.items() for name in names.split()}


def program_named(name: str) -> Program | None:
    """The program with this file name, whatever its version: `python3.12` is `python`."""
    return _PROGRAMS.get(name.rstrip("0123456789.") or name)
