"""The private Neo4j: a folder whose server starts on demand and stops when idle."""

from interloom.server.control import Lease, Status, exists, start, status, stop, wake
from interloom.server.launch import Address

__all__ = ["Address", "Lease", "Status", "exists", "start", "status", "stop", "wake"]
