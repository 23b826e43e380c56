"""Drives a server with the official Python MCP client: python_client.py MODE CALLS COMMAND...

CALLS is a JSON object of tool names and inputs. Prints the tools listed and each call's result.
"""

import asyncio
import json
import sys
from typing import Any

from mcp import Client, StdioServerParameters


async def drive(mode: str, calls: dict[str, Any], command: list[str]) -> dict[str, Any]:
    server = StdioServerParameters(command=command[0], args=command[1:])
    async with Client(server, mode=mode) as client:
        listed = await client.list_tools()
        results = {name: await client.call_tool(name, input) for name, input in calls.items()}
    return {
        "tools": [tool.name for tool in listed.tools],
        "envelopes": {name: result.structured_content for name, result in results.items()},
        "texts": {name: getattr(it.content[0], "text", None) for name, it in results.items()},
    }


if __name__ == "__main__":
    print(json.dumps(asyncio.run(drive(sys.argv[1], json.loads(sys.argv[2]), sys.argv[3:]))))
