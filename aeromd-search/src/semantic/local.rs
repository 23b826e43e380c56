//! A sentence-transformer that runs in this process.

use std::fmt;
use std::io;
use std::path::{Path, PathBuf};

use aeromd_core::http::TransportError;
use aeromd_core::{Interrupted, ProviderError, Task};
use rten::{Model, NodeId};
use rten_tensor::NdTensor;
use rten_tensor::prelude::*;
use tokenizers::{Tokenizer, TruncationParams};

use super::Embedder;

/// What `all-MiniLM-L6-v2` was tuned to read.
const MOST_TOKENS: usize = 256;

type Cause = Box<dyn std::error::Error + Send + Sync>;

/// Why a model could not be fetched or opened.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum LocalModelError {
    /// A file could not be read or written.
    #[error(
        "cannot use `{path}`: {source}; a model folder holds `model.onnx` and `tokenizer.json`"
    )]
    File {
        /// The file.
        path: PathBuf,
        /// The cause.
        source: io::Error,
    },
    /// The files are no model that can be run.
    #[error("the model cannot be run: {0}; use a BERT-like sentence-transformer in ONNX form")]
    Unsupported(String),
    /// A file is not the pinned one.
    #[error("`{0}` does not have the pinned checksum; download the model again")]
    Checksum(&'static str),
    /// The hub refused, or redirected to where it should not.
    #[error("the model hub answered with status {0}; try again later, or use a local model folder")]
    Refused(u16),
    /// The network failed.
    #[error(transparent)]
    Transport(#[from] TransportError),
    /// The call was cancelled or timed out.
    #[error(transparent)]
    Interrupted(#[from] Interrupted),
}

impl LocalModelError {
    /// Why the call stopped, if it was cancelled or ran past its deadline.
    pub fn interrupted(&self) -> Option<Interrupted> {
        match self {
            Self::Interrupted(stopped) => Some(*stopped),
            _ => None,
        }
    }

    pub(super) fn at(path: &Path) -> impl FnOnce(io::Error) -> Self {
        move |source| Self::File { path: path.into(), source }
    }
}

/// A BERT-like ONNX model whose token vectors are averaged. It uses a thread for each core.
pub struct LocalModel {
    id: String,
    tokenizer: Tokenizer,
    model: Model,
    output: NodeId,
}

impl LocalModel {
    /// Opens a folder that holds `tokenizer.json`, and `model.onnx` or `onnx/model.onnx`.
    ///
    /// # Errors
    /// If a file is missing, or the model is of a kind that cannot be run.
    pub fn open(folder: impl AsRef<Path>) -> Result<Self, LocalModelError> {
        let folder = folder.as_ref();
        let nested = Some(folder.join("onnx/model.onnx")).filter(|path| path.is_file());
        let [weights, tokenizer] =
            [nested.unwrap_or(folder.join("model.onnx")), folder.join("tokenizer.json")]
                .map(|path| std::fs::read(&path).map_err(LocalModelError::at(&path)));
        let (weights, tokenizer) = (weights?, tokenizer?);
        let hash =
            xxhash_rust::xxh3::xxh3_64_with_seed(&weights, xxhash_rust::xxh3::xxh3_64(&tokenizer));
        Self::load(format!("onnx-{hash:016x}"), weights, &tokenizer)
    }

    pub(super) fn load(
        id: String,
        weights: Vec<u8>,
        tokenizer: &[u8],
    ) -> Result<Self, LocalModelError> {
        let load = || -> Result<Self, Cause> {
            // `from_bytes` is generic, and would compile the whole reader again.
            let mut tokenizer: Tokenizer = str::from_utf8(tokenizer)?.parse()?;
            let truncation = TruncationParams { max_length: MOST_TOKENS, ..Default::default() };
            tokenizer.with_padding(None).with_truncation(Some(truncation))?;
            let model = Model::load(weights)?;
            let output = *model.output_ids().first().ok_or("it has no output")?;
            let loaded = Self { id, tokenizer, model, output };
            loaded.embed_one("a first text shows whether the inputs fit").map(|_| loaded)
        };
        load().map_err(|cause| LocalModelError::Unsupported(cause.to_string()))
    }

    fn embed_one(&self, text: &str) -> Result<Vec<f32>, Cause> {
        let tokens = self.tokenizer.encode_fast(text, true)?;
        let inputs = [
            ("input_ids", tokens.get_ids()),
            ("attention_mask", tokens.get_attention_mask()),
            ("token_type_ids", tokens.get_type_ids()),
        ];
        let inputs = inputs.into_iter().filter_map(|(name, values)| {
            let values: Vec<_> = values.iter().map(|&value| value as i32).collect();
            Some((
                self.model.find_node(name)?,
                NdTensor::from_data([1, values.len()], values).into(),
            ))
        });
        let [states] = self.model.run_n(inputs.collect(), [self.output], None)?;
        let states = NdTensor::<f32, 3>::try_from(states)?;

        // Vectors are normalised later, so the sum serves as the mean.
        let mut sum = vec![0.0; states.size(2)];
        for (place, value) in (0..sum.len()).cycle().zip(states.iter()) {
            sum[place] += value;
        }
        Ok(sum)
    }
}

impl Embedder for LocalModel {
    fn id(&self) -> &str {
        &self.id
    }

    fn embed(&self, texts: &[String], task: &Task) -> Result<Vec<Vec<f32>>, ProviderError> {
        let embed = |text: &String| {
            task.check()?;
            self.embed_one(text).map_err(|cause| {
                ProviderError::Failed(LocalModelError::Unsupported(cause.to_string()).to_string())
            })
        };
        texts.iter().map(embed).collect()
    }
}

impl fmt::Debug for LocalModel {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("LocalModel").field(&self.id).finish()
    }
}
