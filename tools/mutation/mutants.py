"""The mutants of a source file. mutmut's operators make them, and each is swapped into the running code."""

import gc
import inspect
from collections import defaultdict
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from types import CodeType, FunctionType

import libcst as cst
from libcst.metadata import CodeRange, MetadataWrapper, PositionProvider
from mutmut.mutation.mutators import mutation_operators

OPERATORS = [(type_, mutate) for type_, name, mutate in mutation_operators if not name.startswith("string")]
STATEMENTS = (cst.BaseSmallStatement, cst.BaseCompoundStatement, cst.Lambda)

# What only words a refusal or an event.
WORDING_CALLS = {"Refusal", "Reason", "Amend", "AddFirst", "Worded", "plural", "listed"}
WORDING_VARIABLES = {"message", "help", "text", "keys"}
WORDING_ARGUMENTS = {"source", "ruling", "keys", "help"}


@dataclass
class Mutant:
    path: Path
    function: str
    span: CodeRange
    lines: range
    """A test reaches the mutant if it runs one of these."""
    before: str
    after: str
    is_wording: bool

    def swap_in(self, functions):
        """Give the file's functions the mutated code, for the rest of this process."""
        source, start, end = self.path.read_text("utf-8"), self.span.start, self.span.end
        lines = source.splitlines(keepends=True)
        head = "".join(lines[: start.line - 1]) + lines[start.line - 1][: start.column]
        tail = lines[end.line - 1][end.column :] + "".join(lines[end.line :])
        mutated = compiled(self.path, head + self.after + tail)
        for old_code, new_code in zip(compiled(self.path, source), mutated, strict=True):
            for function in functions[old_code.co_filename, old_code]:
                function.__code__ = new_code


def live_functions():
    """The functions of this process, by their file and code."""
    gc.unfreeze()
    functions = defaultdict(list)
    for each in gc.get_objects():
        if type(each) is FunctionType:
            functions[each.__code__.co_filename, each.__code__].append(each)
    gc.freeze()
    return functions


@cache
def compiled(path, source):
    """The code of each function that is not inside another."""
    return list(_outer_functions(compile(source, path.resolve(), "exec")))


def _outer_functions(code):
    for inner in code.co_consts:
        if isinstance(inner, CodeType):
            yield from [inner] if inner.co_flags & inspect.CO_OPTIMIZED else _outer_functions(inner)


def mutants_of(path):
    """Those in the bodies of its functions, methods and lambdas."""
    compiled(path, source := path.read_text("utf-8"))  # once, before any fork
    wrapper = MetadataWrapper(cst.parse_module(source), unsafe_skip_copy=True)
    spans, module = wrapper.resolve(PositionProvider), wrapper.module

    def code(node):
        """Without its outer brackets or what is around it, as its span is."""
        if isinstance(node, cst.Match):
            return module.code_for_node(node.with_changes(leading_lines=())).strip()
        return module.code_for_node(node.with_changes(lpar=(), rpar=()) if hasattr(node, "lpar") else node)

    def walk(node, function, statement, is_wording):
        statement = node if isinstance(node, STATEMENTS) else statement
        for type_, mutate in OPERATORS if function else ():
            for mutated in mutate(node) if isinstance(node, type_) else ():
                span = spans[node]
                lines = range(spans[statement].start.line, span.end.line + 1)
                after = code(mutated)
                if isinstance(node, cst.Match):
                    after = after.replace("\n", "\n" + " " * span.start.column)
                elif isinstance(node, cst.UnaryOperation | cst.IfExp):
                    after = f"({after})"
                changed = [child for child in node.children if child not in mutated.children]
                words = is_wording or (changed and all(_is_wording(node, child) for child in changed))
                yield Mutant(path, function, span, lines, code(node), after, bool(words))
        for child in node.children:
            if not isinstance(child, cst.Annotation):
                name = function or _function_of(node, child)
                yield from walk(child, name, statement, is_wording or _is_wording(node, child))

    return list(walk(module, "", None, False))


def _function_of(node, child):
    if isinstance(node, cst.FunctionDef | cst.Lambda) and child is node.body:
        return node.name.value if isinstance(node, cst.FunctionDef) else "lambda"
    return ""


def _is_wording(node, child):
    """Whether this part of the node can only change what is said."""
    match node:
        case cst.FormattedString():
            return True
        case cst.FunctionDef(name=cst.Name(name)):
            return name in ("advise", "text", "words", "sentence") or name.endswith(
                ("_in_words", "_note", "_notes", "_help")
            )
        case cst.Assign(targets=[cst.AssignTarget(cst.Name(name))]) | cst.AugAssign(target=cst.Name(name)):
            return name in WORDING_VARIABLES
        case cst.Call(func=cst.Name(name) | cst.Attribute(attr=cst.Name(name))) if isinstance(child, cst.Arg):
            if child.keyword and child.keyword.value == "only_warns":
                return False
            return (
                name in WORDING_CALLS
                or isinstance(child.value, cst.FormattedString)
                or (isinstance(child.value, cst.SimpleString) and " " in child.value.value)
                or (name == "transfer" and child not in node.args[2:5])
                or (child.keyword is not None and child.keyword.value in WORDING_ARGUMENTS)
            )
    return False
