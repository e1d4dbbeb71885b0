//! Shares a job's work among workers, each with its own browser and Vulkan drivers.

use std::collections::BTreeMap;
use std::sync::Mutex;

use super::worker::Worker;
use crate::harness::Texts;
use crate::job::Error;
use crate::port::WebApi;

/// The workers are few, since each has a browser of its own, which takes much memory.
const MOST_WORKERS: usize = 4;

/// Does the work for each item, and gives the results in order. `size` is an item's share of the progress.
pub fn in_parallel<'a, Item: Sync, Output: Send>(
    texts: &'a Texts<'a>,
    engine: &'a dyn WebApi,
    items: &[Item],
    size: fn(&Item) -> usize,
    work: impl Fn(&mut Worker<'a>, &Item) -> Result<Output, Error> + Sync,
) -> Result<Vec<Output>, Error> {
    if items.is_empty() {
        return Ok(Vec::new());
    }
    let (job, total) = (texts.job, items.iter().map(size).sum());
    job.host.progress(0, total);

    let queue = Mutex::new(items.iter().enumerate());
    let results = Mutex::new((0, BTreeMap::new()));
    let next = || queue.lock().unwrap().next();
    let drain = |worker: Result<Worker<'a>, Error>| {
        let drained = worker.and_then(|mut worker| {
            while let Some((index, item)) = next() {
                let output = work(&mut worker, item)?;
                let (done, outputs) = &mut *results.lock().unwrap();
                outputs.insert(index, output);
                *done += size(item);
                job.host.progress(*done, total);
            }
            Ok(())
        });
        // After an error, the other workers stop too.
        while next().is_some() {}
        drained
    };
    std::thread::scope(|scope| {
        let workers = job.workers.min(MOST_WORKERS).min(items.len().div_ceil(2));
        let start = move |number| Worker::new(texts, engine, number);
        let others: Vec<_> =
            (1..workers).map(|number| scope.spawn(move || drain(start(number)))).collect();
        let own = drain(start(0));
        others.into_iter().map(|other| other.join().unwrap()).fold(own, Result::and)
    })?;
    Ok(results.into_inner().unwrap().1.into_values().collect())
}
