"""What `/metrics` reports, in Prometheus's format."""

import functools
from typing import Any

from prometheus_client import CollectorRegistry, Gauge, Histogram, ProcessCollector, generate_latest
from prometheus_client.core import CounterMetricFamily, GaugeMetricFamily

from poseblend.service.workers.pool import Pool


class Metrics:
    def __init__(self, pool: Pool) -> None:
        self._pool, self._registry = pool, CollectorRegistry()
        buckets = (0.001, 0.004, 0.016, 0.064, 0.25, 1, 4, 16)
        requests = Histogram(
            "poseblend_request_seconds",
            "Requests, and how long they took.",
            ("method", "route", "status"),
            registry=self._registry,
            buckets=buckets,
        )
        self._requests = functools.cache(requests.labels)
        self.streams = Gauge("poseblend_streams", "Open WebSocket streams.", registry=self._registry)
        ProcessCollector(registry=self._registry)
        self._registry.register(self)

    def count(self, method: str, route: str, status: int, seconds: float) -> None:
        self._requests(method, route, status).observe(seconds)

    def collect(self) -> list[Any]:
        workers = self._pool.workers
        return [
            GaugeMetricFamily(
                "poseblend_workers_ready", "Workers that can take requests.", sum(each.ready for each in workers)
            ),
            GaugeMetricFamily(
                "poseblend_worlds_running", "Worlds that step in real time.", sum(len(each.running) for each in workers)
            ),
            CounterMetricFamily("poseblend_worker_restarts", "Workers that died or hung.", self._pool.restarts),
        ]

    def text(self) -> bytes:
        return generate_latest(self._registry)
