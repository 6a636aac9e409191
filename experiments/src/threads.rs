//! Pools of threads.

use crate::{Error, Result};

pub fn pool(threads: usize) -> Result<rayon::ThreadPool> {
    let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build();
    pool.map_err(|cause| Error::failure(format!("cannot start {threads} threads: {cause}")))
}
