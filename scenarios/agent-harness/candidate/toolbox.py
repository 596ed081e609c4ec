"""Each tool is a pydantic model, which gives it a schema and checks its arguments."""

import asyncio
from abc import abstractmethod
from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from typing import Annotated

from journal import AgentJournal, Finding
from openai.types.chat import ChatCompletionFunctionToolParam
from pydantic import BaseModel, ConfigDict, Field, ValidationError
from pydantic.alias_generators import to_snake
from workspace import Workspace

LineNumber = Annotated[int, Field(ge=1)]


class ToolError(Exception):
    """A mistake that the model is told of."""


@dataclass(frozen=True)
class Context:
    workspace: Workspace
    journal: AgentJournal
    consult: Callable[[str, str], Awaitable[str]]


class Tool(BaseModel):
    model_config = ConfigDict(strict=True, extra="forbid")

    @abstractmethod
    async def run(self, context: Context) -> str: ...


class ListFiles(Tool):
    """List the files under review."""

    async def run(self, context: Context) -> str:
        return "\n".join(context.workspace.files())


class ReadFile(Tool):
    """Read a page of a file, from this line on."""

    path: str
    line: LineNumber

    async def run(self, context: Context) -> str:
        if self.path not in context.workspace.files():
            raise ToolError(f"{self.path} is not under review")
        page = context.workspace.page(self.path, self.line)
        return "\n".join(f"{number}: {text}" for number, text in enumerate(page, self.line))


class RunChecks(Tool):
    """Run the project's check.sh."""

    async def run(self, context: Context) -> str:
        printed, status = await context.workspace.check()
        return f"{printed}exit {status}"


class ReportFinding(Tool):
    """Report a weakness."""

    path: str
    line: LineNumber
    cwe: int
    title: str
    evidence: str

    async def run(self, context: Context) -> str:
        details = self.model_dump() | {"cwe": f"CWE-{self.cwe}", "target": context.workspace.name}
        context.journal.report(Finding.model_validate(details | {"agent_id": context.journal.agent_id}))
        return "reported"


class WriteNote(Tool):
    """Create or update a note."""

    category: str
    title: str
    body: str

    async def run(self, context: Context) -> str:
        is_new = context.journal.note(self.category, self.title, self.body)
        return "created" if is_new else "updated"


class Delegate(Tool):
    """Give each task to a helper."""

    tasks: list[str]

    async def run(self, context: Context) -> str:
        helpers = [context.consult(f"helper-{n}", task) for n, task in enumerate(self.tasks, 1)]
        return "\n".join(await asyncio.gather(*helpers))


class Toolbox:
    def __init__(self, *tools: type[Tool]) -> None:
        self.by_name = {to_snake(tool.__name__): tool for tool in tools}

    def definitions(self) -> list[ChatCompletionFunctionToolParam]:
        return [_definition(name, tool) for name, tool in self.by_name.items()]

    def parse(self, name: str, arguments: object) -> Tool:
        if name not in self.by_name:
            raise ToolError("no such tool")
        try:
            return self.by_name[name].model_validate(arguments)
        except ValidationError as error:
            fields = {str(problem["loc"][0]) if problem["loc"] else "all" for problem in error.errors()}
            raise ToolError(f"invalid arguments: {', '.join(sorted(fields))}") from error


def _definition(name: str, tool: type[Tool]) -> ChatCompletionFunctionToolParam:
    schema = tool.model_json_schema()
    # pydantic's titles repeat the names, and would cost tokens in every request.
    for part in (schema, *schema["properties"].values()):
        del part["title"]
    summary = schema.pop("description")
    return {"type": "function", "function": {"name": name, "description": summary, "parameters": schema}}


HELPER_TOOLS = Toolbox(ListFiles, ReadFile, RunChecks, ReportFinding, WriteNote)
LEAD_TOOLS = Toolbox(*HELPER_TOOLS.by_name.values(), Delegate)
