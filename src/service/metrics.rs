//! Prometheus metrics. Every label value is one of ours, so callers cannot add series.

use std::time::Duration;

use prometheus_client::encoding::EncodeLabelSet;
use prometheus_client::metrics::counter::Counter;
use prometheus_client::metrics::family::Family;
use prometheus_client::metrics::gauge::{ConstGauge, Gauge};
use prometheus_client::metrics::histogram::Histogram;
use prometheus_client::registry::Registry;

use super::{Scheduler, StreamMemory};
use crate::solver::Solver;

const LATENCY_BUCKETS: [f64; 14] =
    [0.0001, 0.0003, 0.001, 0.003, 0.01, 0.03, 0.1, 0.3, 1.0, 1.5, 3.0, 10.0, 30.0, 60.0];

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, EncodeLabelSet)]
pub(crate) struct CallLabels {
    pub rpc: &'static str,
    pub code: &'static str,
    pub outcome: &'static str,
}

type OneLabel = [(&'static str, &'static str); 1];

#[derive(Debug)]
pub(crate) struct Metrics {
    calls: Family<CallLabels, Counter>,
    latency: Family<OneLabel, Histogram, fn() -> Histogram>,
    batch_items: Family<OneLabel, Counter>,
    pub nodes: Counter,
    pub connections: Gauge,
}

impl Metrics {
    pub(super) fn new() -> Self {
        Self {
            calls: Family::default(),
            latency: Family::new_with_constructor(|| Histogram::new(LATENCY_BUCKETS)),
            batch_items: Family::default(),
            nodes: Counter::default(),
            connections: Gauge::default(),
        }
    }

    pub fn count_call(&self, labels: CallLabels, latency: Duration) {
        self.calls.get_or_create(&labels).inc();
        self.latency.get_or_create(&[("rpc", labels.rpc)]).observe(latency.as_secs_f64());
    }

    pub fn count_batch_item(&self, outcome: &'static str) {
        self.batch_items.get_or_create(&[("outcome", outcome)]).inc();
    }

    /// Gauges are read from their sources here, so that nothing has to keep them current.
    pub(super) fn report(&self, solver: &Solver, scheduler: &Scheduler, streams: &StreamMemory) -> String {
        let mut registry = Registry::with_prefix("tilepath");
        registry.register("calls", "Finished calls", self.calls.clone());
        registry.register(
            "call_duration_seconds",
            "From arrival to the end of the reply",
            self.latency.clone(),
        );
        registry.register("batch_items", "Answered items of batches", self.batch_items.clone());
        registry.register("nodes_expanded", "Boards whose moves were tried", self.nodes.clone());
        registry.register("connections", "Open connections", self.connections.clone());

        let [main, quick, trees] =
            [&scheduler.main, &scheduler.quick, &scheduler.trees].map(|pool| pool.load());
        let budget = &solver.resources().memory;
        for (name, help, value) in [
            ("queue_depth", "Calls waiting for a thread", main.waiting_calls + trees.waiting_calls),
            (
                "batch_queue_depth",
                "Items of batches waiting for a thread",
                main.waiting_items + trees.waiting_items,
            ),
            ("busy_workers", "Searches running", main.running + quick.running),
            (
                "paused_searches",
                "Searches that have begun, and wait for their next turn",
                scheduler.pauses.count.get(),
            ),
            ("threads", "The value of --threads", solver.resources().cores.total()),
            ("table_bytes", "Tables in memory", solver.tables_in_use().iter().map(|table| table.bytes).sum()),
            ("stream_bytes", "Memory held for large requests and unread replies", streams.used()),
            ("memory_reserved_bytes", "The part of the memory budget in use", budget.used()),
            ("memory_budget_bytes", "The value of --max-memory", budget.capacity()),
        ] {
            registry.register(name, help, ConstGauge::new(value as i64));
        }

        let mut text = String::new();
        // Writing to a string does not fail.
        let _ = prometheus_client::encoding::text::encode(&mut text, &registry);
        text
    }
}
