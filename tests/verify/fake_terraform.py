"""Stands in for terraform. It logs each call, and answers by the first matching entry of answers.json."""

import json
import os
import signal
import sys
import time
from pathlib import Path


def main():
    home = Path(sys.argv[0]).parent
    command, *arguments = sys.argv[1:]
    if command != "plan" and "-var-file" in str(arguments):
        # As releases before Terraform 1.15 do.
        sys.exit("Error: Failed to parse command-line flags\n\nflag provided but not defined: -var-file")
    code = "".join(path.read_text(encoding="utf-8") for path in sorted(Path().glob("*.tf")))
    answers = json.loads((home / "answers.json").read_text(encoding="utf-8"))
    answer = next((each for each in answers if matches(each, command, code)), {})
    out = next((argument[5:] for argument in arguments if argument.startswith("-out=")), None)
    if out:
        Path(out).write_text(
            json.dumps(plan(answer.get("actions", {}), answer.get("changes", []))), encoding="utf-8"
        )
    if "hang" in answer:
        signal.signal(signal.SIGINT, lambda *_: (home / "released").touch() or sys.exit(1))
        if answer["hang"] == "deaf":
            signal.signal(signal.SIGINT, signal.SIG_IGN)
    call = {"program": Path(sys.argv[0]).name, "command": command, "arguments": arguments, "out": out}
    call |= {"folder": Path.cwd().name, "environment": sorted(os.environ), "pid": os.getpid()}
    with (home / "calls.jsonl").open("a", encoding="utf-8") as log:
        log.write(json.dumps(call) + "\n")
    if "append_to" in answer:
        with Path(answer["append_to"]).open("a", encoding="utf-8") as file:
            file.write("# the user's own edit\n")
    if "hang" in answer:
        (home / "hanging").touch()
        time.sleep(60)
    return respond(command, arguments, answer)


def matches(answer, command, code):
    folder = answer.get("folder", Path.cwd().name)
    return answer["command"] == command and answer.get("when", "") in code and folder == Path.cwd().name


def plan(actions, others):
    changes = [
        {"address": f"x_y.{name}", "mode": "managed", "type": "x_y", "name": name}
        | {"change": {"actions": steps, "before": {"a": 1}, "after": {"a": 2}}}
        for name, steps in actions.items()
    ]
    return {"format_version": "1.2", "planned_values": {}, "resource_changes": changes + others}


def respond(command, arguments, answer):
    errors = [{"severity": "error", **error} for error in answer.get("errors", [])]
    print(answer.get("stdout", ""))
    print(answer.get("stderr", ""), file=sys.stderr)
    if "exit" in answer:
        return answer["exit"]
    if command == "validate":
        print(json.dumps({"valid": not errors, "diagnostics": errors}, indent=2))
    elif command == "show":
        print(Path(arguments[-1]).read_text(encoding="utf-8"))
    else:
        print(*(json.dumps({"type": "diagnostic", "diagnostic": error}) for error in errors), sep="\n")
    return int(bool(errors))


if __name__ == "__main__":
    sys.exit(main())
