//! Kernel ridge regression on each class, which takes one more example without starting over.

use ndarray::{Array1, Array2, ArrayView1, ArrayView2, Axis};

/// How fast an example's influence falls with its distance.
const LOCALITY: f32 = 2.0;
/// How far an example may be doubted.
const RIDGE: f32 = 0.2;
/// How fast a lead over the next class becomes a chance of being right.
const SHARPNESS: f64 = 6.0;

/// Embeddings of unit length, one for each text.
pub struct Vectors(pub(crate) Array2<f32>);

impl Vectors {
    pub fn new(vectors: &[Vec<f32>]) -> Vectors {
        let shape = (vectors.len(), vectors.first().map_or(0, Vec::len));
        Vectors(Array2::from_shape_vec(shape, vectors.concat()).expect("a model's vectors are all of one length"))
    }
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Guess {
    pub class: usize,
    /// A rough chance that it is right, from a half up.
    pub sureness: f64,
}

#[derive(Default)]
pub struct Classifier {
    examples: Array2<f32>,
    classes: Vec<usize>,
    /// The rows of the inverse of the Cholesky factor of the examples' kernel. A new example only adds one.
    inverse_factor: Vec<Array1<f32>>,
    /// For each class, what each example counts for.
    weights: Vec<Vec<f32>>,
}

impl Classifier {
    pub fn examples(&self) -> usize {
        self.classes.len()
    }

    pub(crate) fn learn(&mut self, vector: ArrayView1<f32>, class: usize) {
        let known = self.examples();
        if known == 0 {
            self.examples = Array2::zeros((0, vector.len()));
        }
        let likeness = self.examples.dot(&vector).mapv_into(kernel);
        let (mut row, mut novelty) = (Array1::zeros(known + 1), 1.0 + RIDGE);
        row[known] = 1.0;
        for earlier in &self.inverse_factor {
            let its_examples = (..earlier.len()).into();
            let shared = earlier.dot(&likeness.slice_axis(Axis(0), its_examples));
            row.slice_axis_mut(Axis(0), its_examples).scaled_add(-shared, earlier);
            novelty -= shared * shared;
        }
        row /= novelty.sqrt();

        self.examples.push_row(vector).expect("a model's vectors are all of one length");
        self.classes.push(class);
        self.weights.resize(self.weights.len().max(class + 1), Vec::new());
        let mut surprises = vec![0.0; self.weights.len()];
        self.classes.iter().zip(&row).for_each(|(&class, part)| surprises[class] += part);
        for (weights, surprise) in self.weights.iter_mut().zip(surprises) {
            weights.resize(known + 1, 0.0);
            weights.iter_mut().zip(&row).for_each(|(weight, part)| *weight += surprise * part);
        }
        self.inverse_factor.push(row);
    }

    pub(crate) fn learn_all(&mut self, Vectors(vectors): &Vectors, classes: &[usize]) {
        vectors.outer_iter().zip(classes).for_each(|(vector, &class)| self.learn(vector, class));
    }

    /// For each example, the guess of a classifier that has had all the others. One training gives them all.
    pub fn guess_each_from_the_others(vectors: &Vectors, classes: &[usize]) -> Vec<Guess> {
        let mut all = Classifier::default();
        all.learn_all(vectors, classes);
        let guess = |(example, &own): (usize, &usize)| {
            let precision: f32 = all.inverse_factor[example..].iter().map(|row| row[example].powi(2)).sum();
            let score = |(class, weights): (usize, &Vec<f32>)| f32::from(class == own) - weights[example] / precision;
            best(Array1::from_iter(all.weights.iter().enumerate().map(score)).view())
        };
        classes.iter().enumerate().map(guess).collect()
    }

    /// A guess for each vector, or none at all before the first example.
    pub fn guess(&self, Vectors(vectors): &Vectors) -> Vec<Guess> {
        /// Few enough for their likeness to every example to stay in the cache.
        const AT_ONCE: usize = 256;
        if self.classes.is_empty() {
            return Vec::new();
        }
        let weights =
            Array2::from_shape_fn((self.examples(), self.weights.len()), |(at, class)| self.weights[class][at]);
        let guess = |vectors: ArrayView2<f32>| {
            let scores = vectors.dot(&self.examples.t()).mapv_into(kernel).dot(&weights);
            Vec::from_iter(scores.outer_iter().map(best))
        };
        vectors.axis_chunks_iter(Axis(0), AT_ONCE).flat_map(guess).collect()
    }
}

/// The Gaussian kernel of two unit vectors, from their dot product.
fn kernel(cosine: f32) -> f32 {
    (LOCALITY * (cosine - 1.0)).exp()
}

fn best(scores: ArrayView1<f32>) -> Guess {
    let (class, top) = scores.iter().enumerate().max_by(|a, b| a.1.total_cmp(b.1)).expect("there is a class");
    // A class that has no example yet scores 0.
    let next =
        scores.iter().enumerate().filter(|(other, _)| *other != class).fold(0.0, |next, (_, score)| score.max(next));
    Guess { class, sureness: 1.0 / (1.0 + (-SHARPNESS * f64::from(top - next).max(0.0)).exp()) }
}
