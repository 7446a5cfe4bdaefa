"""Puts hostile text into every string of some profiles, and checks every output of the command.

    hostile_text.py profiles WARPTALLY ROOT   the strings that profiles carry
    hostile_text.py arguments WARPTALLY ROOT  paths, options and variables
    hostile_text.py payload                   prints the text, for a shell to use
    hostile_text.py check                     checks stdin, which must show some of it

Fields are found by walking the records, so a new one is covered as soon as a profile has it.
"""

import csv
import io
import json
import os
import re
import subprocess
import sys
import unicodedata

# It stands between the pieces, so that any part of the text that is shown can be recognised.
MARK = "\u0416"
# Names are cut to fit, so what does most harm comes first.
PIECES = ["=\x1b\x9b\r\n", "|`\u202e", "\x1b[2J\x1b]0;x\x07\x7f\x85",
          "\u061c\u200e\u200f\u2028\u2029\u2066", "\\|``", "<b>&amp;", "[a](b)@c #1", "*_~", "\",'",
          ";=1", "\t+1", "\n-1", "\n```", "%s%n"]
PAYLOAD = MARK.join(PIECES) + MARK
FORMULAS = [start + MARK for start in ["+", "-", "@", "\t", "\r", "\n=", " =", "\uff1d"]]

# Changing one of these hides other fields, so each gets a run of its own.
KEYWORDS = {"format", "type", "further", "counting", "kind", "space", "op", "via", "traits", "code",
            "doubt", "memory", "direction", "detail"}
# Objects whose keys are names of metrics or of stall reasons.
NAMED = {"values", "counts", "unissued"}
# These must arrive whole in some JSON, or the checks would pass for want of anything to check.
MUST_ARRIVE = ["header.command", "header.host", "device.name", "warning.message", "kernel.name",
               "kernel.signature", "kernel.symbol", "code.name", "code.variable", "code.reason",
               "calls.file", "frame.file", "lifetimes.allocator", "span.allocator", "topic.name",
               "incident.what", "samples.counts", "metrics.values"]

VIEWS = [[], ["--all"], ["--source"], ["--metrics"], ["--program", "--all"], ["--memory", "--all"]]
OUTPUTS = ([("text", ["report", *view]) for view in VIEWS]
           + [(form, ["report", "--format", form])
              for form in ["json", "csv", "trace", "diagnostics", "sarif", "html"]]
           + [(form, [name, "--format", form])
              for name in ["advise", "verify"] for form in ["text", "json"]]
           + [(form, ["diff", "--all", "--format", form]) for form in ["text", "markdown", "json"]]
           + [(form, ["check", "--format", form, "--baseline"]) for form in ["text", "markdown", "json"]]
           + [("text", ["diff"]), ("markdown", ["check", "--format", "markdown"])])

failures = []


def is_control(character):
    return (unicodedata.category(character) in ("Cc", "Zl", "Zp") or character in "\u061c\u200e\u200f"
            or unicodedata.bidirectional(character) in "LRE RLE LRO RLO PDF LRI RLI FSI PDI".split())


def controls_in(text, allowed="\n"):
    return [f"has {each!r}" for each in set(text) if is_control(each) and each not in allowed]


def check_text(text):
    return controls_in(text) + (["has a line of the user's"] if f"\n{MARK}|`" in text else [])


def check_json(text):
    json.loads(text or "{}")
    return controls_in(text)


def check_html(text):
    """Only the element with the data may have any of the text, and nothing there can end it."""
    data = re.search(r'(?<=type="application/json">)[^<]*', text)
    if not data:
        return ["has no data"] if text else []
    strays = ["has text outside its data"] if MARK in text.replace(data[0], "") else []
    return check_json(data[0]) + strays


def check_csv(text):
    rows = list(csv.reader(io.StringIO(text, newline=""), strict=True))
    faults = controls_in(text, "\n\t")
    faults += ["has ragged rows"] if len({len(row) for row in rows}) > 1 else []
    # A spreadsheet may also split at semicolons, tabs and line ends, and trim blanks.
    return faults + [f"has a formula in {cell!r}" for row in rows for cell in row
                     if MARK in cell and re.search(r'^[\t\n]|(^|[;\t\n])[ "]*[-=+@\uff1d]', cell)][:1]


def check_markdown(text):
    faults = controls_in(text)
    columns = None
    for line in re.sub(r"(?ms)^```\w*\n.*?^ {0,3}```+ *$", "", text).split("\n"):
        # Renderers differ on whether a backslash can escape the one before a bar.
        is_row = line.startswith("|")
        cells = re.split(r"(?<!\\)\||(?<=\\\\)\|", line) if is_row else [line]
        outside = "".join(re.sub(r"(?<![`\\])(`+)(?!`).*?(?<!`)\1(?!`)", "", cell) for cell in cells)
        columns = (columns or len(cells)) if is_row else None
        if MARK in outside or "`" in outside or (is_row and len(cells) != columns):
            faults.append(f"has markup in {line!r}")
    return faults[:3]


CHECKS = {"text": check_text, "json": check_json, "trace": check_json, "csv": check_csv,
          "markdown": check_markdown, "diagnostics": check_text, "sarif": check_json, "html": check_html}


def check(what, form, data):
    try:
        faults = CHECKS[form](data.decode())
    except (ValueError, csv.Error) as error:
        faults = [f"is malformed: {error}"]
    failures.extend(f"{what} {fault}" for fault in faults)


def run(what, form, arguments, environment=None):
    done = subprocess.run([sys.argv[2], *arguments], capture_output=True, stdin=subprocess.DEVNULL,
                          env={**os.environ, **(environment or {})})
    what = f"{what}: {arguments!r:.80}"
    if done.returncode not in (0, 1, 2, 127):
        failures.append(f"{what} ends with {done.returncode}")
    check(what, form, done.stdout)
    check(f"{what} on stderr", "text", done.stderr)
    return done


def run_outputs(what, old, new):
    """Gives the strings of all that was JSON."""
    strings = []
    for form, arguments in OUTPUTS:
        takes_two = arguments[0] == "diff" or arguments[-1] == "--baseline"
        done = run(what, form, arguments + ([new, old] if takes_two else [old]))
        if form in ("json", "trace"):
            strings += re.findall(rb'"(?:[^"\\]|\\.)*"', done.stdout)
    return {json.loads(each) for each in set(strings) if MARK.encode() in each}


def rewrite(value, key, change):
    """Gives each string to change(key, string), under the key of the nearest object."""
    if isinstance(value, str):
        return change(key, value)
    if isinstance(value, list):
        return [rewrite(each, key, change) for each in value]
    if not isinstance(value, dict):
        return value
    if key in NAMED:  # Known names stay, behind a copy that outweighs them.
        return {**{change(key, name): outweigh(each) for name, each in value.items()}, **value}
    return {name: rewrite(each, name, change) for name, each in value.items()}


def outweigh(counts):
    return [each * (1 + i % 2) for i, each in enumerate(counts)] if isinstance(counts, list) else counts


def write(path, records, poison, chosen):
    """Poisons the fields that are chosen(field, key), and gives the strings that each now has."""
    poisoned = {}
    with open(path, "w") as out:
        for record in records:
            def change(key, text):
                field = f"{record.get('type', 'header')}.{key}"
                if not chosen(field, key):
                    return text
                if key == "text":  # Lines of source keep their numbers.
                    text = "\n".join(poison(line).replace("\n", "") for line in text.split("\n"))
                else:
                    text = poison(text)
                poisoned.setdefault(field, set()).add(text)
                return text
            print(json.dumps(rewrite(record, None, change), separators=(",", ":")), file=out)
    return poisoned


def load(names):
    paths = [name if "/" in name else f"profiles/v1/{name}" for name in names.split()]
    return [json.loads(line) for path in paths for line in open(f"{sys.argv[3]}/test/{path}.jsonl")]


def as_ranks(records):
    return [{**record, "rank": rank, "ranks": 3, "job": "j", "build": f"b{rank}"}
            if "format" in record else record for rank in range(2) for record in records]


def check_profiles():
    made_up = " ".join(f"tool/Inputs/hardware{run}" for run in ["", "-metrics", "-samples", "-sass"])
    # Each with another run to compare it with. The smallest come first.
    pairs = [(load(old), load(new)) for old, new in [
        ("fuzz/seeds/spans", "memory-cpu"), ("fuzz/seeds/events", "timeline"),
        (made_up, "tool/Inputs/hardware"), ("photo-no-cupti", "photo-filtered"),
        ("photo-filtered", "photo"), ("memory-cpu", "fault-cpu"), ("timeline", "capture"),
        ("constructs", "namesakes"), ("photo-cpu tool/Inputs/incidents", "photo-fixed"),
        ("photo-advice", "photo-fixed"), ("photo-verify", "photo-nvcc"),
        ("photo-metrics", "photo-fixed-metrics")]]
    pairs.insert(3, (as_ranks(load("photo")), load("photo")))

    def attack(what, pair, poison, chosen):
        poisoned = write("old", pair[0], poison, chosen)
        write("new", pair[1], poison, chosen)
        shown = "\0".join(run_outputs(what, "old", "new"))
        return {field for field, strings in poisoned.items() if any(each in shown for each in strings)}

    arrived = set()
    keywords = {}
    for number, pair in enumerate(pairs):
        for poison in (lambda text: PAYLOAD + text, lambda text: text + PAYLOAD):
            arrived |= attack(f"pair {number}", pair, poison, lambda field, key: key not in KEYWORDS)
        for field in write("old", pair[0], str, lambda field, key: key in KEYWORDS - {"type", "format"}):
            keywords.setdefault(field, pair)
    for keyword, pair in keywords.items():
        attack(keyword, pair, lambda text: PAYLOAD + text, lambda field, key: field == keyword)
    failures.extend(f"{field} arrives nowhere" for field in MUST_ARRIVE if field not in arrived)
    write("old", load("photo"), lambda text: PAYLOAD + text, lambda field, key: field == "source.text")
    if MARK.encode() not in run("source", "text", ["report", "--source", "old"]).stdout:
        failures.append("source arrives nowhere")
    for formula in FORMULAS:
        write("old", load(made_up), lambda text: formula + text, lambda field, key: key not in KEYWORDS)
        if MARK.encode() not in run(repr(formula), "csv", ["report", "--format", "csv", "old"]).stdout:
            failures.append(f"{formula!r} arrives nowhere")


def hostile_word():
    return os.fsdecode(PAYLOAD.encode() + b"\xff\x9b\xe2\x80" + MARK.encode())


def check_arguments():
    word = hostile_word()
    source = word.replace(",", "") + ".cu"
    whole = "".join(json.dumps(record, separators=(",", ":")) + "\n" for record in load("photo-verify"))
    contents = {"whole": whole, "cut": whole[:len(whole) // 2], "damaged": whole + "{\n{}\n"}
    for ending, content in contents.items():
        with open(word + ending, "w") as out:
            out.write(content)
        run_outputs(f"a {ending} file", word + ending, word + "whole")
    run_outputs("no file", word, word)
    open(source, "w").close()
    run("a command", "text", [word])
    variables = set()
    usage = run("usage", "text", ["--help"]).stdout.decode()
    for command in re.findall(r"(?m)^  ([a-z]+)  ", usage):
        text = run("help", "text", [command, "--help"]).stdout.decode()
        operands = {"run": ["--", "true"], "cc": ["--dryrun", source], "query": [], "doctor": [],
                    "diff": [word + "whole"] * 2}.get(command, [word + "whole"])
        run("an operand", "text", [command, word])
        run("an option", "text", [command, "--" + word])
        for option in re.findall(r"(?m)^  (?:-\w, )?(-[-\w]+) [A-Z]", text):
            run("a value", "text", [command, option, f"{word}/{word}", *operands])
        for name in set(re.findall(r"WARPTALLY\w*|CUDA_\w+", text)):
            variables.add(name)
            run(name, "text", [command, *operands], {name: word})
    if len(variables) < 10:
        failures.append("the help names too few variables")
    run("a toolkit", "text", ["doctor"], {"CUDA_HOME": word})
    os.symlink(os.environ["CUDA_HOME"], word)
    run("a toolkit", "text", ["cc", "--version", "--cuda-path=" + word])
    if b"\\033" not in run("a source", "text", ["cc", "--dryrun", source]).stderr:
        failures.append("a dry run does not spell out its words")


def main():
    if sys.argv[1] == "payload":
        sys.stdout.buffer.write(os.fsencode(hostile_word()))
    elif sys.argv[1] == "check":
        data = sys.stdin.buffer.read()
        check("stdin", "text", data.replace(b"\t", b" "))
        failures.extend([] if MARK.encode() in data else ["stdin shows none of the text"])
    else:
        {"profiles": check_profiles, "arguments": check_arguments}[sys.argv[1]]()
    sys.exit("\n".join(failures[:40]) or None)


main()
