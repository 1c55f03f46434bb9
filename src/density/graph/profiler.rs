//! An instrumenting profiler: the time that evaluators spend on each node of a graph.
//!
//! A profiler is attached to a graph, and passes to every copy and every program that is made from that graph.
//! Other programs are not timed.

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::time::{Duration, Instant};

use super::node::NodeId;

/// A clock for each node of a graph. Only one thread at a time may run the graph's programs.
#[derive(Clone, Debug)]
pub struct Profiler {
    clocks: Arc<Clocks>,
    /// For each node of the graph that holds this profiler, the node of the first graph that it stands for.
    originals: Arc<[NodeId]>,
}

#[derive(Debug)]
struct Clocks {
    nanoseconds: Vec<AtomicU64>,
    /// All the time so far, that of the timing included.
    total: AtomicU64,
    /// The nanoseconds that reading the clock adds to each measurement.
    overhead: u64,
}

impl Profiler {
    pub(super) fn new(node_count: usize) -> Self {
        let overhead = (0..100).map(|_| nanoseconds_of(|| {})).min().unwrap_or(0);
        let nanoseconds = (0..node_count).map(|_| AtomicU64::new(0)).collect();
        let clocks = Arc::new(Clocks { nanoseconds, total: AtomicU64::new(0), overhead });
        Self { clocks, originals: (0..node_count).map(NodeId).collect() }
    }
    /// The time of each node that has run since the last call.
    pub fn take(&self) -> impl Iterator<Item = (NodeId, Duration)> {
        let readings = self.clocks.nanoseconds.iter().map(|clock| Duration::from_nanos(clock.swap(0, Relaxed)));
        (0..).map(NodeId).zip(readings).filter(|(_, time)| !time.is_zero())
    }

    /// Charges `node` with the time of `work`, less what is charged to other nodes meanwhile.
    pub(crate) fn time(&self, node: NodeId, work: impl FnOnce()) {
        let Clocks { nanoseconds, total, overhead } = &*self.clocks;
        let before = total.load(Relaxed);
        let elapsed = nanoseconds_of(work);
        let nested = total.swap(before + elapsed + overhead, Relaxed).saturating_sub(before);
        if let Some(original) = self.originals.get(node.0) {
            nanoseconds[original.0].fetch_add(elapsed.saturating_sub(nested + overhead), Relaxed);
        }
    }

    /// Charges the nodes that have been added, up to `copy`, as `original` is charged.
    pub(super) fn add_copy(&mut self, original: NodeId, copy: NodeId) {
        if copy.0 >= self.originals.len() {
            let mut originals = self.originals.to_vec();
            originals.resize(copy.0 + 1, self.originals[original.0]);
            self.originals = originals.into();
        }
    }

    /// The profiler for a new graph of `node_count` nodes, to which the `copies` of each node were added in order.
    pub(super) fn for_copies<const N: usize>(&self, node_count: usize, copies: &[[NodeId; N]]) -> Self {
        let mut originals = Vec::new();
        for (copies, &original) in copies.iter().zip(self.originals.iter()) {
            let end = copies.iter().filter(|copy| copy.0 < node_count).map(|copy| copy.0 + 1).max().unwrap_or(0);
            originals.resize(end.max(originals.len()), original);
        }
        Self { clocks: Arc::clone(&self.clocks), originals: originals.into() }
    }
}

fn nanoseconds_of(work: impl FnOnce()) -> u64 {
    let start = Instant::now();
    work();
    start.elapsed().as_nanos() as u64
}
