//! GIF's compression, a run of equal pixels at a time.
//!
//! It is ordinary greedy LZW. A general encoder looks up every pixel, which took half the time of a
//! film that is mostly flat colour. Here the codes of a string followed by 1, 2, 3... copies of a
//! symbol stand in one list, a *chain*, so a whole run takes one look-up.

/// Symbols are below 2 to this power.
pub const SYMBOL_BITS: u32 = 6;
const SYMBOLS: u16 = 1 << SYMBOL_BITS;
const CLEAR: u16 = SYMBOLS;
const END: u16 = SYMBOLS + 1;
const CODE_LIMIT: u16 = 1 << 12;
/// Stands for the empty string, which has no code.
const EMPTY: u16 = CLEAR;

pub struct Compressor {
    /// For each code and symbol, 1 + the place of their chain, or 0.
    places: Vec<u16>,
    /// The entries of `places` that are set, in the order of their chains.
    keys: Vec<usize>,
    chains: Vec<Vec<u16>>,
}

/// Packs codes, each as wide as the decoder's table then needs.
struct Codes {
    bytes: Vec<u8>,
    pending: u32,
    pending_bits: u32,
    /// The code that the next new string gets.
    next: u16,
}

impl Codes {
    fn write(&mut self, code: u16) {
        self.pending |= u32::from(code) << self.pending_bits;
        self.pending_bits += (self.next - 1).min(CODE_LIMIT - 1).ilog2() + 1;
        while self.pending_bits >= 8 {
            self.bytes.push(self.pending as u8);
            self.pending >>= 8;
            self.pending_bits -= 8;
        }
        self.next = if code == CLEAR { END + 1 } else { self.next + 1 };
    }
}

/// How many of the symbols are the same as the first.
fn run_length(symbols: &[u8]) -> usize {
    let (words, rest) = symbols.as_chunks::<8>();
    let run = u64::from_le_bytes([symbols[0]; 8]);
    for (index, &word) in words.iter().enumerate() {
        let difference = u64::from_le_bytes(word) ^ run;
        if difference != 0 {
            return 8 * index + difference.trailing_zeros() as usize / 8;
        }
    }
    8 * words.len() + rest.iter().take_while(|&&symbol| symbol == symbols[0]).count()
}

impl Compressor {
    pub fn new() -> Self {
        let places = vec![0; usize::from(CODE_LIMIT) << SYMBOL_BITS];
        Self { places, keys: Vec::new(), chains: Vec::new() }
    }

    fn chain(&mut self, code: u16, symbol: u8) -> &mut Vec<u16> {
        let key = usize::from(code) << SYMBOL_BITS | usize::from(symbol);
        if self.places[key] == 0 {
            self.keys.push(key);
            self.places[key] = self.keys.len() as u16;
            self.chains.resize_with(self.chains.len().max(self.keys.len()), Vec::new);
            let chain = &mut self.chains[self.keys.len() - 1];
            chain.clear();
            chain.extend((code == EMPTY).then_some(u16::from(symbol)));
        }
        &mut self.chains[usize::from(self.places[key]) - 1]
    }

    fn clear(&mut self, codes: &mut Codes) {
        codes.write(CLEAR);
        self.keys.drain(..).for_each(|key| self.places[key] = 0);
    }

    /// A frame's data, as [`gif::Encoder::write_lzw_pre_encoded_frame`] takes it. It must have a pixel.
    pub fn compress(&mut self, mut symbols: &[u8]) -> Vec<u8> {
        let bytes = vec![SYMBOL_BITS as u8];
        let mut codes = Codes { bytes, pending: 0, pending_bits: 0, next: END + 1 };
        self.clear(&mut codes);
        let mut string = EMPTY;
        while let Some(&symbol) = symbols.first() {
            let mut left = run_length(symbols);
            symbols = &symbols[left..];
            string = loop {
                let chain = self.chain(string, symbol);
                if let Some(&longer) = chain.get(left - 1) {
                    break longer;
                }
                left -= chain.len();
                let (longest, new) = (chain.last().copied().unwrap_or(string), codes.next);
                chain.push(new);
                codes.write(longest);
                if codes.next == CODE_LIMIT {
                    self.clear(&mut codes);
                }
                string = EMPTY;
            };
        }
        codes.write(string);
        codes.write(END);
        codes.bytes.extend((codes.pending_bits > 0).then_some(codes.pending as u8));
        codes.bytes
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn decoded(data: Vec<u8>, width: usize, height: usize) -> Vec<u8> {
        let (width, height) = (width as u16, height as u16);
        let mut encoder = gif::Encoder::new(Vec::new(), width, height, &[0; 192]).unwrap();
        let frame = gif::Frame { width, height, buffer: data.into(), ..gif::Frame::default() };
        encoder.write_lzw_pre_encoded_frame(&frame).unwrap();
        let file = encoder.into_inner().unwrap();
        let mut options = gif::DecodeOptions::new();
        options.check_lzw_end_code(true);
        options.read_info(&file[..]).unwrap().read_next_frame().unwrap().unwrap().buffer.to_vec()
    }

    #[test]
    fn another_decoder_reads_runs_and_noise_that_end_at_any_width_of_code() {
        let mut compressor = Compressor::new();
        let scrambled = |index: u64| (index * index).wrapping_mul(0x9e37_79b9_7f4a_7c15) >> 40;
        for (colours, longest_run) in [(64, 1), (2, 3), (5, 40), (1, 1)] {
            let run = |index| {
                let (number, length) = (scrambled(index), scrambled(index + 1) % longest_run + 1);
                std::iter::repeat_n((number % colours) as u8, length as usize)
            };
            let symbols: Vec<u8> = (0..).flat_map(run).take(120_000).collect();
            for (width, height) in (1..210).map(|width| (width, 1)).chain([(400, 300)]) {
                let picture = &symbols[..width * height];
                let read = decoded(compressor.compress(picture), width, height);
                assert!(read == picture, "{colours} colours, {width} by {height}");
            }
        }
    }
}
