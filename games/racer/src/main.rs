fn main() -> Result<(), Box<dyn std::error::Error>> {
    racer::run()
}
