use std::sync::Arc;

use crate::{Embedder, Error, Label, vector};

/// Changes whenever the same model, labels and text would get other probabilities, so that stored answers lapse.
pub const METHOD: &str = "centroid-2";

/// How fast a lead in similarity becomes a lead in probability.
const SHARPNESS: f32 = 18.0;
/// The similarity to its nearest label at which a text is as likely to fit one as to fit none.
const EVEN_FIT: f32 = 0.15;
/// How fast that likelihood changes with similarity.
const FIT_SHARPNESS: f32 = 12.0;

/// Scores texts by how close they lie to each label's name, description and examples.
pub struct Classifier {
    embedder: Arc<Embedder>,
    centres: Vec<Vec<f32>>,
}

impl Classifier {
    pub fn new(embedder: Arc<Embedder>, labels: &[Label]) -> Result<Classifier, Error> {
        if labels.is_empty() {
            return Err(Error::NoLabels);
        }
        let texts: Vec<_> = labels.iter().map(Label::texts).collect();
        if let Some(index) = texts.iter().position(Vec::is_empty) {
            return Err(Error::BlankLabel { position: index + 1 });
        }
        let all_texts: Vec<&str> = texts.iter().flatten().map(String::as_str).collect();
        let mut vectors = embedder.embed_each(&all_texts).into_iter();
        // Short texts resemble each other merely for saying little, so "-" or "ok" would match a short name.
        // A blank text's vector is that resemblance and nothing else.
        let blank = embedder.embed(&[""])?.concat();
        let centre = |(label, texts): (&Label, &Vec<String>)| {
            let own: Result<Vec<_>, _> = vectors.by_ref().take(texts.len()).collect();
            let own = own.map_err(|cause| Error::InLabel { name: label.name.clone(), cause: cause.into() })?;
            Ok(vector::without(&vector::direction(own), &blank))
        };
        let centres = labels.iter().zip(&texts).map(centre).collect::<Result<_, Error>>()?;
        Ok(Classifier { embedder, centres })
    }

    /// For each text, a probability per label, in the labels' order. What they leave of 1 is the chance that no
    /// label fits. It blocks, and a text's answer does not depend on the other texts.
    pub fn classify(&self, texts: &[&str]) -> Vec<Result<Vec<f32>, Error>> {
        self.embedder.embed_each(texts).into_iter().map(|vector| Ok(self.score(&vector?))).collect()
    }

    fn score(&self, vector: &[f32]) -> Vec<f32> {
        let similarities: Vec<f32> = self.centres.iter().map(|centre| vector::dot(centre, vector)).collect();
        probabilities(&similarities)
    }
}

/// The chance that any label fits, shared among them. Shares alone would make the only label certain.
fn probabilities(similarities: &[f32]) -> Vec<f32> {
    let nearest = similarities.iter().copied().fold(f32::MIN, f32::max);
    let any_fits = 1.0 / (1.0 + (FIT_SHARPNESS * (EVEN_FIT - nearest)).exp());
    let shares = similarities.iter().map(|similarity| (SHARPNESS * (similarity - nearest)).exp());
    let total: f32 = shares.clone().sum();
    shares.map(|share| any_fits * share / total).collect()
}
